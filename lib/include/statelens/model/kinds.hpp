// The enumerations of the event model. Their numbers are stored in files: add to the end only.
#pragma once

#include <cstdint>

namespace statelens {

enum class EventKind : std::uint8_t {
  Enter,
  Exit,
  Trigger,
  Create,
  Destroy,
  Command,
  Value,
  Note,
  Gap,
  // The rest are hidden: they are in no history or dump, and repeat the sequence number of the event before them.
  Guard,     ///< A guard's result changed.
  Edge,      ///< The Trigger before it took a further edge, in another parallel region.
  Traits,    ///< What can be done to the machine changed.
  Snapshot,  ///< Introduces a machine, or corrects its states, to a reader that has missed its past.
};

[[nodiscard]] constexpr bool is_hidden(EventKind kind) noexcept { return kind > EventKind::Gap; }

/// What came of a trigger.
enum class Outcome : std::uint8_t {
  Taken,      ///< It moved the machine.
  Handled,    ///< A state dealt with it, without a transition.
  Refused,    ///< A guard said no.
  Unhandled,  ///< No active state has a use for it.
  Held,       ///< The debugger is holding the machine where it is.
};

/// A Basic state with children has one of them active; a Parallel one has all of them active.
enum class StateKind : std::uint8_t { Basic, Parallel, Final, ShallowHistory, DeepHistory };

/// What sets an edge off: a sent trigger, a polled condition, time in the state, or the state's own code.
enum class EdgeKind : std::uint8_t { Trigger, Condition, Timeout, Request };

/// How a machine is attached, which decides what the debugger can do to it.
struct Traits {
  bool can_force = false;
  bool can_hold = false;
  bool can_send = false;
  bool sampled = false;  ///< Read once a frame, so that a change and its reversal within one are missed.
  bool stack = false;    ///< Its states are pushed and popped, so that one may be active twice.

  friend constexpr bool operator==(const Traits&, const Traits&) = default;
};

namespace detail {
inline constexpr std::uint8_t event_kind_count = 13;
inline constexpr std::uint8_t outcome_count = 5;
}  // namespace detail

}  // namespace statelens
