// Records one event of one machine.
#pragma once

#include "hook/recorder.hpp"

namespace statelens::detail {

inline void follow_states(Slot& slot, EventKind kind, StateId state) noexcept {
  if (kind == EventKind::Enter) slot.active.enter(state, slot.stack);
  if (kind == EventKind::Exit) slot.active.exit(state);
}

/// Deals with everything: data, a full block, a machine that needs attention. None if the event was not recorded.
Cause emit(Slot& slot, Record record, std::string_view data = {}) noexcept;

/// Tells the timeline what can now be done to the machine.
void emit_traits(Slot& slot);

enum class Timing : std::uint8_t {
  ReadClock,
  /// It is part of the step that the machine's last event began, and shares its time.
  SameStep,
};

/// Whether this thread's stream and tables are the machine's, and nothing about the machine needs attention.
[[gnu::always_inline]] inline bool is_ordinary(const Slot& slot) noexcept {
  return !slot.has(~unsigned{attention_overridden}) && this_thread.owner == slot.streams;
}

/// The path of an ordinary machine's event, which takes no lock, makes no call and shares no cache line with another
/// thread. `fill(records, stamp)` writes `Count` records, the first with that stamp. Returns the last one's, or zero if
/// anything is out of the ordinary and nothing was written.
template <std::uint32_t Count, class Fill>
[[gnu::always_inline]] inline Stamp try_emit(Slot& slot, Cause cause, Timing timing, Fill fill) noexcept {
  Stream& stream = *this_thread.stream;
  const Stamp previous = stream.last_stamp.load(std::memory_order_relaxed);
  Stamp stamp = previous + stamp_unit;
  if (timing == Timing::ReadClock) {
    if (!platform::tick_source.cycle_counter) [[unlikely]]
      return 0;
    stamp = stamp_of(platform::cycles()) + raw(stream.thread);
  }
  // Signed, so that a counter that has fallen back is not taken for the far future.
  if (static_cast<std::int64_t>(stamp) <= static_cast<std::int64_t>(previous) || stamp <= slot.last_stamp ||
      stamp <= raw(cause)) [[unlikely]] {
    return 0;
  }

  Block* const block = stream.enter() ? stream.block : &full_block;
  const std::uint32_t used = std::atomic_ref(block->committed).load(std::memory_order_relaxed);
  if (used > records_per_block - Count) [[unlikely]] {
    stream.leave();
    return 0;
  }
  fill(block->records + used, stamp);
  stamp += (Count - 1) * stamp_unit;
  stream.commit(*block, used + Count, stamp);
  stream.leave();
  return slot.last_stamp = stamp;
}

}  // namespace statelens::detail
