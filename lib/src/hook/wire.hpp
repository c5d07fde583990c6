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
  static bool try_count(Probe&) noexcept { return true; }
  static void prefetch_later_machine(const Probe&) noexcept {}
  static StateId held(const Probe&) noexcept { return StateId::None; }
  static Cause cause() noexcept { return Cause::None; }
  static Cause swap_cause(Cause) noexcept { return Cause::None; }
};

}  // namespace statelens::detail

#else

#include "hook/emit.hpp"
#include "platform/prefetch.hpp"
#include "statelens/detail/text.hpp"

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

  // These take a probe that is not a copy. Each first tries the ordinary path, inline, and then makes one call that
  // can deal with anything.

  [[gnu::always_inline]] static Cause trigger(Probe& probe, const TriggerFields& fields, Cause cause,
                                              Site site) noexcept {
    Slot* const own = probe.slot_;
    if (own == nullptr || try_count(*own)) return Cause::None;
    const RecordWords* const ids =
        fields.other.empty() ? known_ids(*own, IdCache::key_of(site, fields.name, fields.guard)) : nullptr;
    if (ids != nullptr) [[likely]]
      return ordinary_trigger(*own, *ids, fields.outcome, fields.state, fields.target, cause);
    // A copy, so that `fields` need not be in memory.
    return trigger_with_care(*own, TriggerFields(fields), cause, site);
  }
  /// With the machine's own last trigger as their cause, these reuse its reading of the clock.
  [[gnu::always_inline]] static Cause exit(Probe& probe, StateId state, Cause cause, Site site) noexcept {
    return move(probe, EventKind::Exit, state, cause, site);
  }
  [[gnu::always_inline]] static Cause enter(Probe& probe, StateId state, Cause cause, Site site) noexcept {
    return move(probe, EventKind::Enter, state, cause, site);
  }
  /// A further edge that the same trigger takes, in another parallel region.
  static void edge(Probe& probe, const TriggerFields& fields, Cause trigger, Site site) noexcept;

  /// While recording is off, this is all that an event which moves nothing needs. The machine is then not held.
  [[gnu::always_inline]] static bool try_count(Slot& slot) noexcept {
    if (!is_only_counting(slot)) return false;
    ++slot.unreported.events;
    return true;
  }
  /// For a probe that has not been moved from, either.
  [[gnu::always_inline]] static bool try_count(Probe& probe) noexcept { return try_count(*probe.slot_); }

  /// Machines that were made in a row are mostly driven in a row, and after a drain their slots are in no cache.
  static void prefetch_later_machine(const Probe& probe) noexcept {
    platform::prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(probe.slot_) + (8 * sizeof(Slot))));
  }

  /// Null unless the machine is ordinary and this thread has lately made the same call.
  [[gnu::always_inline]] static const RecordWords* known_ids(const Slot& slot, std::uint64_t key) noexcept {
    return is_ordinary(slot) ? this_thread.stream->ids.find(key) : nullptr;
  }
  [[gnu::always_inline]] static Cause ordinary_trigger(Slot& slot, const RecordWords& ids, Outcome outcome,
                                                       StateId state, StateId target, Cause cause) noexcept {
    const RecordWords words = words_of(slot, ids, EventKind::Trigger, state, target, outcome);
    Stamp stamp = 0;
    if (!try_emit_one(slot, cause, Timing::ReadClock, stamp, words)) [[unlikely]]
      return emit(slot, cause, words);
    slot.pending = static_cast<Cause>(words.what >> 56U == raw(Outcome::Taken) ? stamp : 0);
    return static_cast<Cause>(stamp);
  }
  static Cause trigger_with_care(Slot& slot, const TriggerFields& fields, Cause cause, Site site) noexcept;
  static Cause move_with_care(Slot& slot, EventKind kind, StateId state, Cause cause, Site site) noexcept;

  /// A flat machine's Trigger, Exit and Enter in one write. None if that was not possible.
  [[gnu::always_inline]] static Cause try_transition(Slot* slot, Name trigger, StateRef to, Site site) noexcept {
    const RecordWords* const ids = slot != nullptr ? known_ids(*slot, IdCache::key_of(site, trigger)) : nullptr;
    if (ids == nullptr || !slot->active.has_one() || to.text_ != nullptr || to.key_ >= slot->dense_states) [[unlikely]]
      return Cause::None;
    const StateId from = slot->active.top();
    const auto target = static_cast<StateId>(to.key_);
    const Cause outer = cause();
    const auto write = [&](Record* records, Stamp at) {
      const RecordWords only_site{ids->who};
      fill(records[0], at, raw(outer), words_of(*slot, *ids, EventKind::Trigger, from, target));
      fill(records[1], at + stamp_unit, at, words_of(*slot, only_site, EventKind::Exit, from));
      fill(records[2], at + (2 * stamp_unit), at, words_of(*slot, only_site, EventKind::Enter, target));
    };
    Stamp entered = 0;
    if (!try_emit<3>(*slot, *this_thread.stream, outer, Timing::ReadClock, entered, write)) [[unlikely]]
      return Cause::None;
    slot->active.replace_top(target);
    slot->pending = Cause::None;
    return static_cast<Cause>(entered);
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

  [[gnu::always_inline]] static RecordWords words_of(const Slot& slot, const RecordWords& ids, EventKind kind,
                                                     StateId state, StateId target = StateId::None,
                                                     Outcome outcome = Outcome::Taken) noexcept {
    return {ids.who | in_word(slot.id, offsetof(Record, machine)) | in_word(state, offsetof(Record, state)),
            ids.what | in_word(target, offsetof(Record, target)) | in_word(kind, offsetof(Record, kind)) |
                in_word(outcome, offsetof(Record, flags))};
  }

  [[gnu::always_inline]] static bool try_emit_one(Slot& slot, Cause cause, Timing timing, Stamp& stamp,
                                                  RecordWords words) noexcept {
    return try_emit<1>(slot, *this_thread.stream, cause, timing, stamp,
                       [&](Record* record, Stamp at) { fill(*record, at, raw(cause), words); });
  }

  [[gnu::always_inline]] static Cause move(Probe& probe, EventKind kind, StateId state, Cause cause,
                                           Site site) noexcept {
    Slot* const own = probe.slot_;
    if (own == nullptr) [[unlikely]]
      return Cause::None;
    if (raw(state) < own->dense_states) [[likely]] {
      if (try_count(*own)) {
        own->unreported.moved = true;
        follow_states(*own, kind, state);
        return Cause::None;
      }
      if (const RecordWords* const ids = known_ids(*own, IdCache::key_of(site))) [[likely]] {
        const Timing timing = cause != Cause::None && cause == own->pending ? Timing::SameStep : Timing::ReadClock;
        if (Stamp stamp = 0; try_emit_one(*own, cause, timing, stamp, words_of(*own, {ids->who}, kind, state)))
            [[likely]] {
          follow_states(*own, kind, state);
          return static_cast<Cause>(stamp);
        }
      }
    }
    return move_with_care(*own, kind, state, cause, site);
  }
};

}  // namespace statelens::detail

#endif
