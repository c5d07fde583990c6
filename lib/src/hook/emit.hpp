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

/// Whether this thread's stream is the machine's, and nothing about the machine needs attention.
[[gnu::always_inline]] inline bool is_ordinary(const Slot& slot) noexcept {
  return slot.gate.load(std::memory_order_acquire) == this_thread.gate;
}

/// Whether recording is off, and nothing else about the machine needs attention.
[[gnu::always_inline]] inline bool is_only_counting(const Slot& slot) noexcept {
  return static_cast<std::uint8_t>(slot.gate.load(std::memory_order_relaxed)) == attention_off;
}

[[gnu::always_inline]] inline void fill(Record& record, Stamp stamp, Stamp cause, RecordWords words) noexcept {
  record.stamp = stamp;
  record.cause = cause;
  auto* const bytes = reinterpret_cast<char*>(&record);
  std::memcpy(bytes + offsetof(Record, machine), &words.who, sizeof(words.who));
  std::memcpy(bytes + offsetof(Record, target), &words.what, sizeof(words.what));
}

/// `emit`, for a record that `try_emit` turned down.
Cause emit(Slot& slot, Cause cause, RecordWords words) noexcept;

/// The path of an ordinary machine's event, which takes no lock, makes no call and shares no cache line with another
/// thread. `write(records, stamp)` writes `Count` records, the first with that stamp, and `stamp` is left at the last
/// one's. False if anything is out of the ordinary, and nothing was written.
template <std::uint32_t Count, class Write>
[[gnu::always_inline]] inline bool try_emit(Slot& slot, Stream& stream, Cause cause, Timing timing, Stamp& stamp,
                                            Write write) noexcept {
  stamp = timing == Timing::ReadClock ? stamp_of(platform::cycles()) + stream.bias
                                      : stream.last_stamp.load(std::memory_order_relaxed) + stamp_unit;
  // Signed, so that a counter that has fallen back is not taken for the far future.
  if ((timing == Timing::ReadClock &&
       static_cast<std::int64_t>(stamp) <=
           static_cast<std::int64_t>(stream.last_stamp.load(std::memory_order_relaxed))) ||
      stamp <= slot.last_stamp || stamp <= raw(cause)) [[unlikely]] {
    return false;
  }

  Block& block = stream.enter();
  const std::uint32_t used = std::atomic_ref(block.committed).load(std::memory_order_relaxed);
  if (used > records_per_block - Count) [[unlikely]] {
    stream.leave();
    return false;
  }
  write(block.records + used, stamp);
  stamp += (Count - 1) * stamp_unit;
  stream.commit(block, used + Count, stamp);
  stream.leave();
  slot.last_stamp = stamp;
  return true;
}

}  // namespace statelens::detail
