// Between an instance and its Configuration.
#include <algorithm>
#include <map>

#include "machine/step.hpp"

namespace statelens::detail::inline engine {
namespace {

Error misfit(const ChartData& chart, const std::string& problem) {
  return chart.error("the saved configuration " + problem);
}

Result<StateId> find_state(const ChartData& chart, const std::string& name) {
  const Key key{Key::By::Name, 0, name};
  const StateId state = chart.find(key);
  if (state == StateId::None) return misfit(chart, "names " + chart.unknown(key));
  return state;
}

/// Whether all of `states` can be active at once, inside `within`.
Status check_together(const ChartData& chart, StateId within, std::span<const StateId> states) {
  std::map<StateId, StateId> active_child;
  for (const StateId state : states) {
    if (chart[state].is_history()) return misfit(chart, "has the history state " + chart.quote(state) + " as active");
    if (!chart.contains(within, state)) {
      return misfit(chart, "remembers " + chart.quote(state) + ", which is not inside " + chart.quote(within));
    }
    for (StateId child = state; child != within; child = chart[child].parent) {
      const StateId parent = chart[child].parent;
      if (parent != root_state && chart[parent].kind == StateKind::Parallel) continue;
      const StateId other = active_child.emplace(parent, child).first->second;
      if (other != child) {
        return misfit(chart,
                      "has both " + chart.quote(other) + " and " + chart.quote(child) + ", which exclude each other");
      }
    }
  }
  return {};
}

Status resolve_history(const ChartData& chart, const Configuration::Remembered& saved, Restoration& restoration) {
  const Result<StateId> history = find_state(chart, saved.history);
  if (!history) return history.error();
  const Node& node = chart[*history];
  if (!node.is_history()) return misfit(chart, "takes " + chart.quote(node.id) + " for a history state");
  std::vector<StateId>& states = restoration.remembered[node.memory];
  for (const std::string& name : saved.states) {
    const Result<StateId> state = find_state(chart, name);
    if (!state) return state.error();
    states.push_back(*state);
  }
  std::sort(states.begin(), states.end());
  return check_together(chart, node.parent, states);
}

Result<Restoration> resolve(const ChartData& chart, const Configuration& configuration) {
  std::map<StateId, GameTime> active;
  for (const Configuration::Active& saved : configuration.active) {
    const Result<StateId> state = find_state(chart, saved.state);
    if (!state) return state.error();
    active[*state] = std::clamp(saved.elapsed, GameTime{}, GameTime::from_seconds(4e9));
  }
  Restoration restoration;
  for (const auto& [state, elapsed] : active) {
    restoration.states.push_back(state);
    restoration.elapsed.push_back(elapsed);
  }
  if (const Status status = check_together(chart, root_state, restoration.states); !status) return status.error();
  restoration.remembered.resize(chart.history_count);
  for (const Configuration::Remembered& saved : configuration.remembered) {
    if (const Status status = resolve_history(chart, saved, restoration); !status) return status.error();
  }
  return restoration;
}

}  // namespace

Configuration MachineCore::save() const {
  const ChartData& chart = *chart_;
  Configuration configuration;
  if (!running()) return configuration;
  for (const StateId state : active()) configuration.active.push_back({std::string(chart[state].name), elapsed(state)});
  for (const Node& node : chart.nodes) {
    if (!node.is_history() || extra_->remembered[node.memory].empty()) continue;
    configuration.remembered.push_back({std::string(node.name), {}});
    for (const StateId state : extra_->remembered[node.memory]) {
      configuration.remembered.back().states.emplace_back(chart[state].name);
    }
  }
  return configuration;
}

Status MachineCore::restore(const Configuration& configuration, Actions actions, Site site) {
  if (chart_->initial == StateId::None) return chart_->refusal;
  if (life_ == MovedFrom) return chart_->error("restore() came to a machine that has been moved from");
  if (!Step::is_idle(*this)) {
    return chart_->error("restore() came in the middle of a step, in " + chart_->quote(leaf()) +
                         "; call it outside the machine's callbacks");
  }
  const Result<Restoration> restoration = resolve(*chart_, configuration);
  if (!restoration) return restoration.error();
  Step::restore(*this, *restoration, actions, site);
  return {};
}

}  // namespace statelens::detail::inline engine
