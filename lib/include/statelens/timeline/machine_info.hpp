// What a timeline knows of one machine at the end of its history.
#pragma once

#include <cstdint>
#include <string>

#include "statelens/model/payload.hpp"

namespace statelens {

struct MachineInfo {
  MachineId id = MachineId::None;
  /// Small and dense, for tables kept beside the timeline. Reused once the machine is forgotten.
  std::uint32_t index = 0;
  ChartId chart = ChartId::None;
  Traits traits;
  bool alive = true;
  ActiveStates active;
  /// Its latest event.
  Seq last = Seq::None;
  /// Events that were never recorded, as counted by its Gaps.
  std::uint64_t lost = 0;
  /// Events that were recorded, but went to keep within a budget.
  std::uint64_t evicted = 0;
  std::string name;
};

/// A watched value, or a guard's result as a bool, from the change that set it.
struct Reading {
  NameId name = NameId::None;
  Value value;
  bool tunable = false;
  /// For a guard, the last event before the change.
  Seq seq = Seq::None;
  Moment since;
  SiteId site = SiteId::None;
  /// For a guard of a chart that is not closed, the state that was entered last when it was asked.
  StateId state = StateId::None;
};

}  // namespace statelens
