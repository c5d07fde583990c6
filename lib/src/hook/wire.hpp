// The hook beneath Probe, for machines inside the library: states by id, and every field of a trigger.
#pragma once

#include "hook/trigger_fields.hpp"
#include "statelens/hook/probe.hpp"

#ifdef STATELENS_DISABLED

namespace statelens::detail {

class Wire {
 public:
  static Cause trigger(Probe&, const TriggerFields&, Cause, Site) noexcept { return Cause::None; }
  static void edge(Probe&, const TriggerFields&, Cause, Site) noexcept {}
  static Cause exit(Probe&, StateId, Cause, Site) noexcept { return Cause::None; }
  static Cause enter(Probe&, StateId, Cause, Site) noexcept { return Cause::None; }
  static StateId held(const Probe&) noexcept { return StateId::None; }
  static Cause cause() noexcept { return Cause::None; }
  static Cause swap_cause(Cause) noexcept { return Cause::None; }
};

}  // namespace statelens::detail

#else

#include "hook/emit.hpp"
#include "statelens/model/text.hpp"

namespace statelens::detail {

class Wire {
 public:
  /// The probe's own slot, which a copy is first given. Null after a move.
  [[nodiscard]] static Slot* slot(Probe& probe) noexcept {
    Slot* const own = owned(probe);
    return own != nullptr ? own : wake(probe);
  }
  /// Null for a copy too.
  [[nodiscard]] static Slot* owned(const Probe& probe) noexcept {
    Slot* const own = probe.slot_;
    return own != nullptr && own->anchor.load(std::memory_order_acquire) == &probe ? own : nullptr;
  }

  [[nodiscard]] static StateId state(Slot& slot, StateRef state) noexcept {
    if (state.text_ == nullptr && state.key_ < slot.dense_states) [[likely]]
      return static_cast<StateId>(state.key_);
    return look_up(slot, state);
  }

  [[gnu::always_inline]] static Cause trigger(Slot& slot, const TriggerFields& fields, Cause cause,
                                              Site site) noexcept {
    if (is_only_counting(slot)) {
      ++slot.unreported.events;
      return slot.pending = Cause::None;
    }
    const Record record = record_of(slot, EventKind::Trigger, fields, cause, site);
    const Cause recorded = fields.other.empty()
                               ? emit(slot, record)
                               : emit_with_care(slot, record, clipped(fields.other, limits::text_bytes));
    slot.pending = fields.outcome == Outcome::Taken ? recorded : Cause::None;
    return recorded;
  }

  /// An Exit or an Enter. With the machine's own last trigger as its cause, it reuses that reading of the clock.
  [[gnu::always_inline]] static Cause move(Slot& slot, EventKind kind, StateId state, Cause cause, Site site) noexcept {
    Record record{.cause = raw(cause), .state = state, .kind = raw(kind)};
    if (is_only_counting(slot)) {
      ++slot.unreported.events;
      slot.unreported.moved = true;
      follow_states(slot, record);
      return Cause::None;
    }
    record.site = slot.recorder->registry().site(site);
    return emit(slot, record, cause != Cause::None && cause == slot.pending ? Timing::SameStep : Timing::ReadClock);
  }

  static Cause trigger(Probe& probe, const TriggerFields& fields, Cause cause, Site site) noexcept {
    Slot* const own = slot(probe);
    return own != nullptr ? trigger(*own, fields, cause, site) : Cause::None;
  }
  /// A further edge that the same trigger takes, in another parallel region.
  static void edge(Probe& probe, const TriggerFields& fields, Cause trigger, Site site) noexcept {
    if (Slot* const own = slot(probe)) emit_with_care(*own, record_of(*own, EventKind::Edge, fields, trigger, site));
  }
  static Cause exit(Probe& probe, StateId state, Cause cause, Site site) noexcept {
    Slot* const own = slot(probe);
    return own != nullptr ? move(*own, EventKind::Exit, known(*own, state), cause, site) : Cause::None;
  }
  static Cause enter(Probe& probe, StateId state, Cause cause, Site site) noexcept {
    Slot* const own = slot(probe);
    return own != nullptr ? move(*own, EventKind::Enter, known(*own, state), cause, site) : Cause::None;
  }

  /// The state that nothing may leave. None if there is no hold, and during the force that starts one.
  [[nodiscard]] static StateId held(const Probe& probe) noexcept {
    const Slot* const own = owned(probe);
    if (own == nullptr || !own->has(attention_held)) [[likely]]
      return StateId::None;
    return own->has(attention_forcing) && !own->force_arrived ? StateId::None : own->held;
  }

  /// Inline forms of `current_cause` and `CauseScope`. `swap_cause` returns the one to put back.
  [[nodiscard]] static Cause cause() noexcept { return this_thread.cause; }
  static Cause swap_cause(Cause cause) noexcept { return std::exchange(this_thread.cause, cause); }

 private:
  static Slot* wake(Probe& probe) noexcept;
  static StateId look_up(Slot& slot, StateRef state) noexcept;

  /// A chart that met a limit may lack the state.
  static StateId known(Slot& slot, StateId state) noexcept { return Wire::state(slot, raw(state)); }

  static bool is_only_counting(const Slot& slot) noexcept {
    return slot.attention.load(std::memory_order_relaxed) == attention_off;
  }

  static Record record_of(Slot& slot, EventKind kind, const TriggerFields& fields, Cause cause, Site site) noexcept {
    Registry& registry = slot.recorder->registry();
    return {.cause = raw(cause),
            .site = registry.site(site),
            .state = fields.state,
            .target = fields.target,
            .name = registry.name(fields.name),
            .guard = fields.guard.key() == 0 ? NameId::None : registry.name(fields.guard),
            .kind = raw(kind),
            .flags = raw(fields.outcome)};
  }
};

}  // namespace statelens::detail

#endif
