// Finds an Enter without its Exit, and the reverse.
#pragma once

#include "timeline/analysis/judge.hpp"

namespace statelens::detail::analysis {

/// The active state that should have been left before the event's state was entered, or None.
[[nodiscard]] inline StateId missed_exit(const Case& at) noexcept {
  if (at.machine.traits.stack) return StateId::None;
  const StateRecord& entered = at.chart[at.event.state];
  for (const ActiveState& active : at.machine.active) {
    if (active.state == at.event.state || (!entered.is_region && at.chart[active.state].parent == entered.parent)) {
      return active.state;
    }
  }
  return StateId::None;
}

void report_missed_exit(Judge& judge, const Case& at, StateId state);
void report_missed_enter(Judge& judge, const Case& at);

}  // namespace statelens::detail::analysis
