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

  // Each of these first tries the ordinary path, inline, and then makes one call that can deal with anything.

  [[gnu::always_inline]] static Cause trigger(Probe& probe, const TriggerFields& fields, Cause cause,
                                              Site site) noexcept {
    Slot* const own = owned(probe);
    if (try_count(own)) return Cause::None;
    Cause recorded = Cause::None;
    if (try_trigger(own, fields, cause, site, recorded)) [[likely]]
      return recorded;
    return trigger_with_care(probe, TriggerFields(fields), cause,
                             site);  // A copy, so that `fields` need not be in memory.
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

  /// While recording is off, this is all that an event which moves nothing needs.
  [[gnu::always_inline]] static bool try_count(Slot* slot) noexcept {
    if (slot == nullptr || !is_only_counting(*slot)) return false;
    ++slot->unreported.events;
    return true;
  }
  [[gnu::always_inline]] static bool try_trigger(Slot* slot, const TriggerFields& fields, Cause cause, Site site,
                                                 Cause& recorded) noexcept {
    if (slot == nullptr || !is_ordinary(*slot)) [[unlikely]]
      return false;
    SiteId site_id{};
    NameId name{};
    NameId guard{};
    if (!fields.other.empty() || !this_thread.sites.find(site.key(), site_id) ||
        !this_thread.names.find(fields.name.key(), name) ||
        (fields.guard.key() != 0 && !this_thread.names.find(fields.guard.key(), guard))) [[unlikely]] {
      return false;
    }
    recorded = static_cast<Cause>(try_emit<1>(*slot, cause, Timing::ReadClock, [&](Record* record, Stamp stamp) {
      fill(*record, stamp, raw(cause), *slot, site_id, EventKind::Trigger, fields.state,
           {fields.target, name, guard, fields.outcome});
    }));
    slot->pending = fields.outcome == Outcome::Taken ? recorded : Cause::None;
    return recorded != Cause::None;
  }
  static Cause trigger_with_care(Probe& probe, const TriggerFields& fields, Cause cause, Site site) noexcept;
  static Cause move_with_care(Slot& slot, EventKind kind, StateId state, Cause cause, Site site) noexcept;

  /// A flat machine's Trigger, Exit and Enter in one write. None if that was not possible.
  [[gnu::always_inline]] static Cause try_transition(Slot* slot, Name trigger, StateRef to, Site site) noexcept {
    SiteId site_id{};
    NameId name{};
    if (slot == nullptr || !is_ordinary(*slot) || slot->active.states().size() != 1 || to.text_ != nullptr ||
        to.key_ >= slot->dense_states || !this_thread.sites.find(site.key(), site_id) ||
        !this_thread.names.find(trigger.key(), name)) [[unlikely]] {
      return Cause::None;
    }
    const StateId from = slot->active.top();
    const auto target = static_cast<StateId>(to.key_);
    const Cause outer = cause();
    const Stamp entered = try_emit<3>(*slot, outer, Timing::ReadClock, [&](Record* records, Stamp stamp) {
      fill(records[0], stamp, raw(outer), *slot, site_id, EventKind::Trigger, from, {target, name});
      fill(records[1], stamp + stamp_unit, stamp, *slot, site_id, EventKind::Exit, from, {});
      fill(records[2], stamp + (2 * stamp_unit), stamp, *slot, site_id, EventKind::Enter, target, {});
    });
    if (entered == 0) [[unlikely]]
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

  struct Detail {
    StateId target = StateId::None;
    NameId name = NameId::None;
    NameId guard = NameId::None;
    Outcome outcome = Outcome::Taken;
  };

  /// Four whole words, straight into the block: a record that is put together on the stack stalls on being copied.
  [[gnu::always_inline]] static void fill(Record& record, Stamp stamp, Stamp cause, const Slot& slot, SiteId site,
                                          EventKind kind, StateId state, Detail detail) noexcept {
    const auto at = [](auto field, std::size_t offset) { return std::uint64_t{raw(field)} << (8 * (offset % 8)); };
    const std::uint64_t who =
        at(slot.id, offsetof(Record, machine)) | at(site, offsetof(Record, site)) | at(state, offsetof(Record, state));
    const std::uint64_t what = at(detail.target, offsetof(Record, target)) | at(detail.name, offsetof(Record, name)) |
                               at(detail.guard, offsetof(Record, guard)) | at(kind, offsetof(Record, kind)) |
                               at(detail.outcome, offsetof(Record, flags));
    record.stamp = stamp;
    record.cause = cause;
    auto* const bytes = reinterpret_cast<char*>(&record);
    std::memcpy(bytes + offsetof(Record, machine), &who, sizeof(who));
    std::memcpy(bytes + offsetof(Record, target), &what, sizeof(what));
  }

  [[gnu::always_inline]] static Cause move(Probe& probe, EventKind kind, StateId state, Cause cause,
                                           Site site) noexcept {
    Slot* const own = owned(probe);
    if (own != nullptr && raw(state) < own->dense_states) [[likely]] {
      SiteId site_id{};
      if (is_ordinary(*own) && this_thread.sites.find(site.key(), site_id)) {
        const Timing timing = cause != Cause::None && cause == own->pending ? Timing::SameStep : Timing::ReadClock;
        const Stamp stamp = try_emit<1>(*own, cause, timing, [&](Record* record, Stamp at) {
          fill(*record, at, raw(cause), *own, site_id, kind, state, {});
        });
        if (stamp != 0) [[likely]] {
          follow_states(*own, kind, state);
          return static_cast<Cause>(stamp);
        }
      } else if (is_only_counting(*own)) {
        ++own->unreported.events;
        own->unreported.moved = true;
        follow_states(*own, kind, state);
        return Cause::None;
      }
    }
    Slot* const woken = slot(probe);
    return woken != nullptr ? move_with_care(*woken, kind, state, cause, site) : Cause::None;
  }

  static bool is_only_counting(const Slot& slot) noexcept {
    return slot.attention.load(std::memory_order_relaxed) == attention_off;
  }
};

}  // namespace statelens::detail

#endif
