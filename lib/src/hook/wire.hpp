// The hook beneath Probe, for machines inside the library: states by id, and every field of a trigger.
#pragma once

#include "statelens/hook/probe.hpp"

namespace statelens::detail {

struct TriggerFields {
  Name name{};
  Outcome outcome = Outcome::Taken;
  StateId state = StateId::None;
  StateId target = StateId::None;
  Name guard{};
  /// The other object of a collision.
  std::string_view other{};
};

class Wire {
 public:
  static Cause trigger(Probe& probe, const TriggerFields& fields, Cause cause, Site site) noexcept;
  /// A further edge that the same trigger takes, in another parallel region.
  static void edge(Probe& probe, const TriggerFields& fields, Cause trigger, Site site) noexcept;
  /// With the machine's own last trigger as their cause, these reuse its reading of the clock.
  static Cause exit(Probe& probe, StateId state, Cause cause, Site site) noexcept;
  static Cause enter(Probe& probe, StateId state, Cause cause, Site site) noexcept;

  /// The state that nothing may leave. None if there is no hold, and during the force that starts one.
  [[nodiscard]] static StateId held(const Probe& probe) noexcept;

  /// Inline forms of `current_cause` and `CauseScope`. `swap_cause` returns the one to put back.
  [[nodiscard]] static Cause cause() noexcept;
  static Cause swap_cause(Cause cause) noexcept;
};

}  // namespace statelens::detail
