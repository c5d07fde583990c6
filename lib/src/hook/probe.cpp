// A probe's states and triggers.
#include "statelens/hook/probe.hpp"

#include "hook/wire.hpp"

namespace statelens {

using detail::Slot;
using detail::Wire;

namespace {

Cause cause_of_move(const Slot& slot) noexcept { return slot.pending != Cause::None ? slot.pending : Wire::cause(); }

Cause replace_top(Probe& probe, Slot& slot, StateId target, Cause cause, Site site) noexcept {
  if (const StateId from = slot.active.top(); from != StateId::None) Wire::exit(probe, from, cause, site);
  const Cause entered = Wire::enter(probe, target, cause, site);
  slot.pending = Cause::None;
  return entered;
}

/// A trigger that the state entered last receives.
Cause receive(Probe& probe, detail::TriggerFields fields, Site site) noexcept {
  const Slot* const slot = Wire::slot(probe);
  if (slot == nullptr) return Cause::None;
  fields.state = slot->active.top();
  return Wire::trigger(probe, fields, Wire::cause(), site);
}

// These take their callers' own arguments, so that a quicker path before them needs no stack frame.

[[gnu::noinline]] Cause receive(Probe& probe, Name name, Outcome outcome, Site site) noexcept {
  return receive(probe, {.name = name, .outcome = outcome}, site);
}

[[gnu::noinline]] Cause receive(Slot& slot, Name name, Outcome outcome, Site site) noexcept {
  const detail::RecordWords* const ids = Wire::known_ids(slot, detail::IdCache::key_of(site, name));
  if (ids == nullptr) [[unlikely]]
    return receive(*slot.anchor.load(std::memory_order_relaxed), name, outcome, site);
  return Wire::ordinary_trigger(slot, *ids, outcome, slot.active.top(), StateId::None, Wire::cause());
}

[[gnu::noinline]] Cause transition_in_parts(Probe& probe, Name trigger, StateRef to, Site site) noexcept {
  Slot* const slot = Wire::slot(probe);
  if (slot == nullptr) return Cause::None;
  const StateId target = Wire::state(*slot, to);
  return replace_top(probe, *slot, target, receive(probe, {.name = trigger, .target = target}, site), site);
}

}  // namespace

Cause current_cause() noexcept { return Wire::cause(); }

CauseScope::CauseScope(Cause cause) noexcept : outer_(Wire::swap_cause(cause)) {}

CauseScope::~CauseScope() { Wire::swap_cause(outer_); }

Cause Probe::transition(Name trigger, StateRef to, Site site) noexcept {
  const Cause entered = Wire::try_transition(Wire::owned(*this), trigger, to, site);
  return entered != Cause::None ? entered : transition_in_parts(*this, trigger, to, site);
}

Cause Probe::transition(StateRef to, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  return slot != nullptr ? replace_top(*this, *slot, Wire::state(*slot, to), cause_of_move(*slot), site) : Cause::None;
}

Cause Probe::trigger(Name name, Outcome outcome, Site site) noexcept {
  Slot* const slot = Wire::owned(*this);
  if (slot == nullptr) [[unlikely]]
    return receive(*this, name, outcome, site);
  return Wire::try_count(*slot) ? Cause::None : receive(*slot, name, outcome, site);
}

Cause Probe::trigger(Name name, std::string_view other, Outcome outcome, Site site) noexcept {
  return receive(*this, {.name = name, .outcome = outcome, .other = other}, site);
}

Cause Probe::refuse(Name trigger, Name guard, Site site) noexcept {
  return receive(*this, {.name = trigger, .outcome = Outcome::Refused, .guard = guard}, site);
}

Cause Probe::exit(StateRef state, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  return Wire::exit(*this, Wire::state(*slot, state), cause_of_move(*slot), site);
}

Cause Probe::enter(StateRef state, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  const Cause entered = Wire::enter(*this, Wire::state(*slot, state), cause_of_move(*slot), site);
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
  const Cause exited = Wire::exit(*this, slot->active.top(), cause_of_move(*slot), site);
  slot->pending = Cause::None;
  return exited;
}

Cause Probe::note(std::string_view text, Site site) noexcept {
  Slot* const slot = Wire::slot(*this);
  if (slot == nullptr) return Cause::None;
  const detail::Record record{
      .cause = raw(Wire::cause()), .site = slot->recorder->registry().site(site), .kind = raw(EventKind::Note)};
  return emit(*slot, record, clipped(text, limits::text_bytes));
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
