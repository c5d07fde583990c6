#include "statelens/adapters/msm_observer.hpp"

#include <algorithm>
#include <utility>

namespace statelens::detail {

constinit const Driver MsmObserver::driver{.send = &send};

MsmObserver::Call::Call(MsmObserver& observer, Site site) : observer_(observer), site_(site) {
  if (observer.call_ != nullptr) return;
  observer.call_ = this;
  observer.trigger_ = current_cause();
  if (observer.id() == MachineId::None && !observer.active_.empty()) {
    // A copied probe starts out with only the last state entered and its ancestors.
    const StateId last = observer.active_.back();
    std::erase_if(observer.active_, [&](StateId state) { return !observer.chart_->holds(state, last); });
    observer.level(0, true);
  }
}

MsmObserver::Call::~Call() {
  if (observer_.call_ != this) return;
  observer_.settle();
  observer_.record_refusal();
  if (observer_.started_) observer_.level(0, true);
  observer_.call_ = nullptr;
  observer_.sending_ = false;
}

void MsmObserver::Call::account_for(Name event, Outcome outcome) {
  if (observer_.call_ == this && !accounted_ && observer_.refused_ == nullptr) observer_.record_trigger(event, outcome);
}

MsmObserver::MsmObserver(std::string_view name, const MsmChart& chart, Sender sender, Site site)
    : Probe(name, chart.spec(), &driver, site), chart_(&chart), sender_(sender), current_(chart.blocks().size()) {}

MsmObserver::MsmObserver(const MsmObserver& other)
    : Probe(other),
      chart_(other.chart_),
      sender_(other.sender_),
      current_(other.current_.size()),
      active_(other.active_),
      started_(other.started_) {}

MsmObserver& MsmObserver::operator=(const MsmObserver& other) {
  if (this == &other) return *this;
  const Call call(*this, Site::none());
  if (!other.started_) leave(StateId::None);
  started_ = other.started_;
  return *this;
}

const char* MsmObserver::send(Probe& probe, const Request& request) {
  auto& self = static_cast<MsmObserver&>(probe);
  if (!self.started_) return "the machine has not been started, or has been stopped";
  if (self.in_call()) return "the machine is in the middle of a step";
  const Call call(self, Site::none());
  self.sending_ = true;
  return self.sender_(self.machine_, request.name);
}

bool MsmObserver::offer(std::size_t block, const MsmTable::Row& row, bool guard_result, bool is_completion) {
  settle();
  // MSM tries an event's rows in a fixed order, so meeting the first again means that this is another event.
  if (refused_ != nullptr && (refused_ == &row || refused_->event.key() != row.event.key())) record_refusal();
  if (row.guard.key() != 0 && !check(row.guard, guard_result, site())) {
    if (refused_ == nullptr && !is_completion) refused_ = &row;
    return false;
  }
  refused_ = nullptr;
  if (row.internal) {
    record_trigger(row.event, Outcome::Handled);
    return true;
  }
  const std::vector<StateId>& states = chart_->blocks()[block].states;
  if (!allows(raw(states[row.to]), site())) {
    if (call_ != nullptr) call_->accounted_ = true;
    return false;
  }
  record_trigger(row.event, Outcome::Taken);
  record_exits(states[row.from], true);
  return true;
}

void MsmObserver::arrive(std::size_t block, std::size_t id) { record_enter(chart_->blocks()[block].states[id]); }

void MsmObserver::open(std::size_t block) {
  settle();
  if (block == 0) {
    record_exits(StateId::None, false);
    started_ = true;
  }
  opened_ = block;
}

void MsmObserver::leave(StateId state) {
  settle();
  record_exits(state, true);
  if (state == StateId::None) started_ = false;
}

void MsmObserver::unhandled(Name event) {
  settle();
  record_refusal();
  record_trigger(event, Outcome::Unhandled);
}

StateId MsmObserver::first_to_enter(StateId target) const noexcept {
  StateId first = StateId::None;
  for (StateId state = target; raw(state) < chart_->size(); state = chart_->parent(state)) {
    if (chart_->origin(state).real && (first == StateId::None || !is_active(state))) first = state;
  }
  return first;
}

std::vector<StateId> MsmObserver::put_in(StateId state, StateId target) {
  make_current(state);
  record_enter(state);
  const std::size_t inner = chart_->origin(state).inner;
  if (inner == 0) return {};
  const MsmChart::Block& block = chart_->blocks()[inner];
  std::vector<StateId> inside = block.initial;
  for (std::size_t id = 0; id < block.states.size(); ++id) {
    if (chart_->holds(block.states[id], target)) inside[block.region_of[id]] = block.states[id];
  }
  for (const StateId child : inside) make_current(child);
  return inside;
}

// MSM has no call that sets a state. The array is the machine's own, and is not itself const.
void MsmObserver::make_current(StateId state) noexcept {
  const MsmChart::Origin& origin = chart_->origin(state);
  const std::size_t region = chart_->blocks()[origin.block].region_of[origin.id];
  const_cast<int*>(current_[origin.block])[region] = static_cast<int>(origin.id);
}

bool MsmObserver::is_active(StateId state) const noexcept {
  return std::find(active_.begin(), active_.end(), state) != active_.end();
}

StateId MsmObserver::rival_of(StateId state) const noexcept {
  const MsmChart::Origin& origin = chart_->origin(state);
  const MsmChart::Block& block = chart_->blocks()[origin.block];
  return block.states[static_cast<std::size_t>(current_[origin.block][block.region_of[origin.id]])];
}

// MSM runs the exit and entry actions after a hook has returned, so the cause has to outlast the hook.
void MsmObserver::handling(Cause cause) {
  if (call_ != nullptr) call_->cause_.emplace(cause);
}

void MsmObserver::record_trigger(Name event, Outcome outcome) {
  if (call_ != nullptr) {
    call_->accounted_ = true;
    call_->cause_.reset();
  }
  trigger_ = trigger(event, outcome, site());
  handling(trigger_);
}

void MsmObserver::record_enter(StateId state) {
  if (state == StateId::None || is_active(state)) return;
  record_enter(chart_->parent(state));
  handling(trigger_);
  handling(enter(raw(state), site()));
  active_.push_back(state);
}

void MsmObserver::record_exits(StateId outer, bool itself) {
  for (std::size_t place = active_.size(); place-- > 0;) {
    const StateId state = active_[place];
    if (!chart_->holds(outer, state) || (state == outer && !itself)) continue;
    handling(trigger_);
    exit(raw(state), site());
    active_.erase(active_.begin() + static_cast<std::ptrdiff_t>(place));
  }
}

void MsmObserver::record_refusal() {
  const MsmTable::Row* row = std::exchange(refused_, nullptr);
  if (row == nullptr) return;
  if (call_ != nullptr) {
    call_->accounted_ = true;
    call_->cause_.reset();
  }
  refuse(row->event, row->guard, site());
}

void MsmObserver::settle() {
  if (const auto block = std::exchange(opened_, std::nullopt)) level(*block, false);
}

// Also mends the history after an exception, when MSM stays in a state whose exit it has run.
void MsmObserver::level(std::size_t block, bool deep) {
  const MsmChart::Block& layout = chart_->blocks()[block];
  for (std::size_t region = 0; region < layout.parents.size(); ++region) {
    const StateId state = layout.states[static_cast<std::size_t>(current_[block][region])];
    if (!is_active(state)) {
      record_exits(layout.parents[region], false);
      record_enter(state);
    }
    if (const std::size_t inner = chart_->origin(state).inner; deep && inner != 0) level(inner, true);
  }
}

}  // namespace statelens::detail
