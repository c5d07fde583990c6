#include "machine/dispatch_table.hpp"

#include "machine/chart_data.hpp"

namespace statelens::detail::inline engine {
namespace {

constexpr std::size_t max_cells = 16'384;
constexpr std::uint64_t tries_for_each_width = 32;

bool is_plain(const Edge& edge) {
  return !edge.guard.callable && edge.action.callable.payload == nullptr && edge.to != StateId::None;
}

}  // namespace

// Looks for a multiplier that gives the triggers of each state a column each, in as few columns as it can.
void DispatchTable::fill(const ChartData& chart) {
  if (chart.nested) return;
  for (unsigned bits = 1; chart.nodes.size() << bits <= max_cells; ++bits) {
    columns_ = std::size_t{1} << bits;
    shift_ = 64 - bits;
    for (std::uint64_t attempt = 1; attempt <= tries_for_each_width; ++attempt) {
      multiplier_ = mix(attempt) | 1U;
      if (try_fill(chart)) return;
    }
  }
  cells_ = std::vector<Cell>();
}

bool DispatchTable::try_fill(const ChartData& chart) {
  cells_.assign(chart.nodes.size() * columns_, {});
  for (const Node& node : chart.nodes) {
    for (const Edge* edge : node.triggered) {
      if (edge->skips_active_target && edge->to == node.id) continue;
      const std::uint64_t key = edge->trigger.key();
      Cell& cell = cells_[place(node.id, key)];
      if (cell.key == 0) cell = {key, is_plain(*edge) ? edge : nullptr};
      if (cell.key != key) return false;
    }
  }
  return true;
}

}  // namespace statelens::detail::inline engine
