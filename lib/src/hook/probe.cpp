// A probe's states and triggers.
#include "statelens/hook/probe.hpp"

#include "hook/wire.hpp"

namespace statelens {

using detail::Slot;
using detail::Wire;

namespace {

Cause cause_of_move(const Slot& slot) noexcept { return slot.pending != Cause::None ? slot.pending : Wire::cause(); }

[[gnu::always_inline]] inline Cause replace_top(Slot& slot, StateId target, Cause cause, Site site) noexcept {
  if (const StateId from = slot.active.top(); from != StateId::None)
    Wire::move(slot, EventKind::Exit, from, cause, site);
  const Cause entered = Wire::move(slot, EventKind::Enter, target, cause, site);
  slot.pending = Cause::None;
  return entered;
}

}  // namespace

StateId Wire::look_up(Slot& slot, StateRef state) noexcept {
  Registry& registry = slot.recorder->registry();
  if (state.text_ == nullptr) return registry.state(slot.chart, static_cast<std::int64_t>(state.key_));
  return registry.state(slot.chart, Name::text_of(state.text_, state.key_), state.key_);
}

Cause current_cause() noexcept { return Wire::cause(); }

CauseScope::CauseScope(Cause cause) noexcept : outer_(Wire::swap_cause(cause)) {}

CauseScope::~CauseScope() { Wire::swap_cause(outer_); }

Cause Probe::transition(Name trigger, StateRef to, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  const StateId target = Wire::state(*slot, to);
  const Cause cause =
      Wire::trigger(*slot, {.name = trigger, .state = slot->active.top(), .target = target}, Wire::cause(), site);
  return replace_top(*slot, target, cause, site);
}

Cause Probe::transition(StateRef to, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  return slot != nullptr ? replace_top(*slot, Wire::state(*slot, to), cause_of_move(*slot), site) : Cause::None;
}

Cause Probe::trigger(Name name, Outcome outcome, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  return Wire::trigger(*slot, {.name = name, .outcome = outcome, .state = slot->active.top()}, Wire::cause(), site);
}

Cause Probe::trigger(Name name, std::string_view other, Outcome outcome, Site site) noexcept {
  const Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  return Wire::trigger(*this, {.name = name, .outcome = outcome, .state = slot->active.top(), .other = other},
                       Wire::cause(), site);
}

Cause Probe::refuse(Name trigger, Name guard, Site site) noexcept {
  const Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  return Wire::trigger(*this,
                       {.name = trigger, .outcome = Outcome::Refused, .state = slot->active.top(), .guard = guard},
                       Wire::cause(), site);
}

Cause Probe::exit(StateRef state, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  return Wire::move(*slot, EventKind::Exit, Wire::state(*slot, state), cause_of_move(*slot), site);
}

Cause Probe::enter(StateRef state, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  const Cause entered = Wire::move(*slot, EventKind::Enter, Wire::state(*slot, state), cause_of_move(*slot), site);
  slot->pending = Cause::None;
  return entered;
}

Cause Probe::push(StateRef state, Site site) noexcept {
  if (Slot* const slot = Wire::slot(*this); slot != nullptr && !slot->stack) {
    {
      const std::scoped_lock lock(slot->lock);
      slot->stack = true;
    }
    emit_traits(*slot);
  }
  return enter(state, site);
}

Cause Probe::pop(Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  if (slot == nullptr || slot->active.top() == StateId::None) return Cause::None;
  const Cause exited = Wire::move(*slot, EventKind::Exit, slot->active.top(), cause_of_move(*slot), site);
  slot->pending = Cause::None;
  return exited;
}

Cause Probe::note(std::string_view text, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  const detail::Record record{
      .cause = raw(Wire::cause()), .site = slot->recorder->registry().site(site), .kind = raw(EventKind::Note)};
  return emit_with_care(*slot, record, clipped(text, limits::text_bytes));
}

bool Probe::allows(StateRef to, Site site) noexcept {
  const StateId held = Wire::held(*this);
  if (held == StateId::None) return true;
  Wire::trigger(*this, {.name = "request", .outcome = Outcome::Held, .state = held, .target = Wire::state(*slot_, to)},
                Wire::cause(), site);
  return false;
}

bool Probe::move_to(StateRef to, Site site) noexcept {
  if (!allows(to, site)) return false;
  transition(to, site);
  return true;
}

}  // namespace statelens
