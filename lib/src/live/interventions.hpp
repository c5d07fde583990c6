// The commands that reach into one machine: force, hold, send, override and edit. For the safe point only.
#pragma once

#include <vector>

#include "hook/recorder.hpp"
#include "statelens/model/command.hpp"

namespace statelens::detail {

class Interventions {
 public:
  /// It keeps the holds and overrides of `controls`.
  Interventions(Recorder& recorder, Controls& controls) : recorder_(&recorder), controls_(&controls) {}

  [[nodiscard]] Reply apply(const Command& command, ClientId by);
  /// The holds and overrides of one client, or of all.
  void lift(std::optional<ClientId> by);
  /// Drops those of machines that have ended, and holds that their machines did not obey.
  void prune();
  /// Reads sampled machines and tunables.
  void sample();

 private:
  Reply force(Slot& slot, const Command& command, ClientId by);
  Reply send(Slot& slot, const Command& command);
  Reply override_guard(Slot& slot, const Command& command, ClientId by);
  Reply edit(Slot& slot, const Command& command);
  void set_hold(Slot& slot, StateId state, ClientId by);
  void release(Slot& slot);
  void set_override(Slot& slot, NameId guard, std::optional<bool> result, ClientId by);

  Recorder* recorder_;
  Controls* controls_;
  std::vector<Slot*> polled_;
};

}  // namespace statelens::detail
