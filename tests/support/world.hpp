// A recorder of a test's own, and what it recorded as lines of text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "statelens/live/live.hpp"

namespace statelens::testing {

/// The machines that the test's thread makes while it lives are its own.
class World {
 public:
  static constexpr double dt = 1.0 / 60;

  explicit World(std::size_t budget_bytes = Live::default_budget) : live(budget_bytes) {}

  bool frame() { return live.frame(dt); }
  /// Up to date.
  const Timeline& timeline();
  /// Of one machine or of all, oldest first.
  std::vector<Event> events(MachineId machine = MachineId::None);
  /// The kind and `describe` of each: `Enter Idle`, `Trigger coin: unhandled`. Without Create and Destroy.
  std::vector<std::string> lines(MachineId machine = MachineId::None);
  /// `lines`, since the last call of this.
  std::vector<std::string> new_lines();
  /// `describe` of the active states.
  std::string state(MachineId machine);

  /// Each submits a command and runs one frame's safe point.
  Reply apply(Command command);
  Reply force(MachineId machine, std::string_view state, CommandKind kind = CommandKind::Force);
  Reply hold(MachineId machine, std::string_view state) { return force(machine, state, CommandKind::Hold); }
  Reply send(MachineId machine, std::string_view trigger);

  Live live;

 private:
  Live::Scope scope_{live};
  Seq seen_ = Seq::None;
};

/// Names that have broken other tools: formats, widget ids, formulas, diagram syntax, bad UTF-8, nothing, 10 kB.
std::vector<std::string> awkward_names();

}  // namespace statelens::testing
