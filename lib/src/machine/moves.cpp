// Leaving and entering states: SCXML's microstep.
#include <algorithm>

#include "machine/step.hpp"

namespace statelens::detail::inline engine {
namespace {

/// The one of `choices` that leaves `state`, if any.
const Choice* choice_leaving(const ChartData& chart, std::span<const Choice> choices, StateId state) {
  for (const Choice& choice : choices) {
    if (choice.target != StateId::None && chart.contains(choice.domain, state)) return &choice;
  }
  return nullptr;
}

/// The child of `parent` on the way to one of `targets`, which are in order, or else its initial child.
StateId child_towards(const ChartData& chart, StateId parent, std::span<const StateId> targets) {
  const auto target = parent == root_state ? targets.begin() : std::upper_bound(targets.begin(), targets.end(), parent);
  if (target == targets.end() || !chart.contains(parent, *target)) {
    return parent == root_state ? chart.initial : chart[parent].initial;
  }
  StateId child = *target;
  while (chart[child].parent != parent) child = chart[child].parent;
  return child;
}

}  // namespace

void Step::take(std::span<const Choice> choices, const void* payload) {
  const auto moves = [](const Choice& choice) { return choice.target != StateId::None; };
  if (std::any_of(choices.begin(), choices.end(), moves)) {
    stage_ = Stage::Moving;
    if (!leave_states(choices)) return;
  }
  for (const Choice& choice : choices) {
    if (choice.edge == nullptr || !choice.edge->action.callable) continue;
    Wire::swap_cause(choice.cause);
    call(choice.edge->action, payload);
    if (machine_ == nullptr) return;
  }
  // The domains do not overlap, so taking them in order enters every state in order.
  for (const Choice* previous = nullptr;;) {
    const Choice* next = nullptr;
    for (const Choice& choice : choices) {
      if (!moves(choice) || (previous != nullptr && choice.domain <= previous->domain)) continue;
      if (next == nullptr || choice.domain < next->domain) next = &choice;
    }
    if (next == nullptr || !enter_target(*next)) return;
    previous = next;
  }
}

bool Step::leave_states(std::span<const Choice> choices) {
  if (chart_.history_count > 0) {
    for (const StateId state : machine_->active()) {
      if (!chart_[state].histories.empty() && choice_leaving(chart_, choices, state) != nullptr)
        remember(chart_[state]);
    }
  }
  for (std::size_t place = machine_->active().size(); place-- > 0;) {
    const StateId state = machine_->active()[place];
    const Choice* choice = choice_leaving(chart_, choices, state);
    if (choice != nullptr && !leave({actions_of(state, Phase::Exit), state}, choice->cause, choice->site)) return false;
  }
  return true;
}

void Step::remember(const Node& node) {
  for (const StateId history : node.histories) {
    const bool deep = chart_[history].kind == StateKind::DeepHistory;
    std::vector<StateId>& remembered = machine_->extra_->remembered[chart_[history].memory];
    remembered.clear();
    for (const StateId state : machine_->active()) {
      if (deep ? chart_.contains(node.id, state) && chart_[state].children.empty() : chart_[state].parent == node.id) {
        remembered.push_back(state);
      }
    }
  }
}

bool Step::enter_target(const Choice& choice) {
  const Node& target = chart_[choice.target];
  if (!target.is_history()) return enter_inside(choice.domain, {&target.id, 1}, choice);
  const std::vector<StateId>& remembered = machine_->extra_->remembered[target.memory];
  return enter_inside(choice.domain, remembered.empty() ? std::span(&target.parent, 1) : std::span(remembered), choice);
}

bool Step::enter_inside(StateId parent, std::span<const StateId> targets, const Choice& choice) {
  const auto enter_child = [&](StateId child) {
    const Node& node = chart_[child];
    if (!enter({actions_of(child, Phase::Enter), child}, choice.cause, choice.site)) return false;
    if (node.kind == StateKind::Final && !restoring_) raise_done(node, choice.site);
    return node.children.empty() || enter_inside(child, targets, choice);
  };
  if (parent == root_state || chart_[parent].kind != StateKind::Parallel) {
    return enter_child(child_towards(chart_, parent, targets));
  }
  return std::all_of(chart_[parent].children.begin(), chart_[parent].children.end(), enter_child);
}

std::span<const Action> Step::actions_of(StateId state, Phase phase) const noexcept {
  if (skip_actions_) return {};
  return chart_[state].actions(phase);
}

void Step::raise_done(const Node& final_state, Site site) {
  const auto raise = [&](const Node& finished) {
    if (finished.done.key() != 0) submit(*machine_, {.trigger = finished.done, .site = site});
  };
  if (final_state.parent == root_state) return;
  const Node& parent = chart_[final_state.parent];
  raise(parent);
  if (parent.parent == root_state) return;
  const Node& grandparent = chart_[parent.parent];
  if (grandparent.kind == StateKind::Parallel && has_finished(grandparent)) raise(grandparent);
}

bool Step::has_finished(const Node& node) const noexcept {
  if (node.kind == StateKind::Parallel) {
    return std::all_of(node.children.begin(), node.children.end(),
                       [&](StateId region) { return has_finished(chart_[region]); });
  }
  return std::any_of(node.children.begin(), node.children.end(), [&](StateId child) {
    return chart_[child].kind == StateKind::Final && machine_->is_active(child);
  });
}

}  // namespace statelens::detail::inline engine
