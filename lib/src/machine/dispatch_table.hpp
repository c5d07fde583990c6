// What a trigger does in each state of a flat chart, found with one look-up and no search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "statelens/model/ids.hpp"

namespace statelens::detail::inline engine {

struct ChartData;
struct Edge;

class DispatchTable {
 public:
  struct Cell {
    /// A trigger with any other key is unhandled.
    std::uint64_t key = 0;
    /// Null if there is more to decide than taking one unguarded edge.
    const Edge* edge = nullptr;
  };

  /// Stays empty for a chart that is nested, or that has too many states and triggers.
  void fill(const ChartData& chart);

  [[nodiscard]] bool empty() const noexcept { return cells_.empty(); }
  [[nodiscard]] const Cell& at(StateId state, std::uint64_t key) const noexcept { return cells_[place(state, key)]; }

 private:
  [[nodiscard]] std::size_t place(StateId state, std::uint64_t key) const noexcept {
    return raw(state) * columns_ + static_cast<std::size_t>((key * multiplier_) >> shift_);
  }
  bool try_fill(const ChartData& chart);

  std::vector<Cell> cells_;
  std::size_t columns_ = 0;
  std::uint64_t multiplier_ = 0;
  unsigned shift_ = 0;
};

}  // namespace statelens::detail::inline engine
