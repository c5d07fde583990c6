// The faults that the analysis finds in a run, and the thresholds that decide them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "statelens/model/time.hpp"

namespace statelens {

enum class FindingKind : std::uint8_t { Flicker, Stuck, Transient, Unhandled, Unbalanced, Unreachable, Shadowed };

namespace detail {
inline constexpr std::uint8_t finding_kind_count = 7;
}

/// In lower case: `flicker`.
[[nodiscard]] std::string_view to_text(FindingKind kind);

struct Thresholds {
  /// Flicker is this many changes around one cycle of states within `flicker_span`.
  std::uint32_t flicker_changes = 20;
  GameTime flicker_span = GameTime::from_seconds(1);
  /// Where no limit is declared, stuck is this many times the longest stay of the others, and at least `stuck_after`.
  double stuck_factor = 4;
  GameTime stuck_after = GameTime::from_seconds(3);
  /// Transient is this many visits in a row that end in the step in which they began.
  std::uint32_t transient_visits = 5;
  /// Where the chart does not settle it, unhandled is this many sends with not one handled.
  std::uint32_t unhandled_sends = 10;

  friend bool operator==(const Thresholds&, const Thresholds&) = default;
};

/// Hides the findings that match all of it. What is left empty matches any.
struct Silence {
  std::optional<FindingKind> kind{};
  std::string chart{};
  /// A state's name or path, or the name of an unhandled trigger.
  std::string subject{};

  friend bool operator==(const Silence&, const Silence&) = default;
};

/// A finding in one machine.
struct Occurrence {
  MachineId machine = MachineId::None;
  /// At most 120 bytes of it.
  std::string machine_name;
  /// Where it first shows. The event may no longer be held.
  Seq event = Seq::None;
  Moment at;
  std::uint64_t count = 0;
  /// What, where and when, in one printable line.
  std::string message;
};

/// One fault in one kind of machine, however often and in however many machines it shows.
struct Finding {
  static constexpr std::size_t most_machines = 100;

  FindingKind kind = FindingKind::Flicker;
  ChartId chart = ChartId::None;
  /// The state at fault, or the cycle of a flicker.
  std::vector<StateId> states;
  /// The trigger that is unhandled, or whose edge is shadowed.
  NameId trigger = NameId::None;
  /// Never empty. The first machine comes first.
  std::vector<Occurrence> machines;
  /// It shows in more machines than are listed.
  bool more_machines = false;
  /// In all machines.
  std::uint64_t count = 0;
};

}  // namespace statelens
