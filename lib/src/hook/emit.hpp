// Records one event of one machine.
#pragma once

#include "hook/recorder.hpp"

namespace statelens::detail {

enum class Timing : std::uint8_t {
  ReadClock,
  /// It is part of the step that the machine's last event began, and shares its time.
  SameStep,
};

inline void follow_states(Slot& slot, const Record& record) noexcept {
  if (record.kind == raw(EventKind::Enter)) slot.active.enter(record.state, slot.stack);
  if (record.kind == raw(EventKind::Exit)) slot.active.exit(record.state);
}

/// For an event with data, and for a machine that needs attention. None if the event was not recorded.
Cause emit_with_care(Slot& slot, Record record, std::string_view data = {}) noexcept;

/// Takes no lock, allocates nothing, and shares no cache line with another thread.
[[gnu::always_inline]] inline Cause emit(Slot& slot, Record record, Timing timing = Timing::ReadClock) noexcept {
  record.machine = slot.id;
  const ThreadState& thread = this_thread;
  if (!slot.has(~unsigned{attention_overridden}) && thread.owner == &slot.recorder->streams()) [[likely]] {
    Stream& stream = *thread.stream;
    if (stream.enter() && stream.cursor != stream.end) [[likely]] {
      const Stamp floor = timing == Timing::ReadClock ? stamp_after(record.cause) : 0;
      record.stamp = slot.last_stamp = stream.stamp_above(std::max(floor, slot.last_stamp));
      *stream.cursor = record;
      stream.commit(1, record.stamp);
      stream.leave();
      follow_states(slot, record);
      return static_cast<Cause>(record.stamp);
    }
    stream.leave();
  }
  return emit_with_care(slot, record);
}

/// Tells the timeline what can now be done to the machine.
void emit_traits(Slot& slot);

}  // namespace statelens::detail
