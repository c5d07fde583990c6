// What the machines of one kind have done, over the whole run: eviction takes nothing from it.
#pragma once

#include <cstdint>
#include <vector>

#include "statelens/model/schema.hpp"

namespace statelens {

struct StateCoverage {
  /// Without those that the debugger forced.
  std::uint64_t visits = 0;
  std::uint64_t forced_visits = 0;
  /// Game time, summed over all machines, up to now.
  double seconds = 0;
  /// It was visited, or a machine was already in it when the recording began.
  bool reached = false;
};

struct EdgeCoverage {
  EdgeInfo edge;
  /// False for one that the chart does not have, but that a machine took.
  bool declared = true;
  std::uint64_t count = 0;
};

struct Coverage {
  /// Living and destroyed.
  std::uint64_t machines = 0;
  /// One for each of the chart's states.
  std::vector<StateCoverage> states;
  /// The chart's edges, then the observed ones.
  std::vector<EdgeCoverage> edges;
  /// Transitions along observed edges that there was no room to list.
  std::uint64_t unlisted = 0;
};

}  // namespace statelens
