// One thread's records: the path of every event into its buffer.
#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "hook/pool.hpp"
#include "platform/clock.hpp"
#include "statelens/hook/cause.hpp"

namespace statelens::detail {

/// The clock as a stamp of thread 0. One unit is 8 ticks, which leaves room for a year of them.
[[nodiscard]] inline Stamp stamp_now() noexcept {
  const auto ticks = static_cast<std::int64_t>(platform::ticks());
  // The counter can fall back to zero when a machine wakes from sleep.
  return (static_cast<Stamp>(std::max<std::int64_t>(ticks, 0)) << 7U) & ~stamp_thread_mask;
}

/// The earliest stamp, without its thread, for an event that has `cause`. The cause came from the user, so it may
/// raise the stamp by as much as clocks differ between cores, and no more.
[[nodiscard]] inline Stamp stamp_after(Stamp cause) noexcept {
  constexpr Stamp most_skew = Stamp{1} << 32U;
  const Stamp now = stamp_now();
  return cause - now < most_skew ? cause : now - stamp_unit;
}

struct alignas(64) Stream {
  /// The writer's side of a handshake with `Streams::replace_pool`. If true, it may use `cursor` until `leave`.
  [[nodiscard]] bool enter() noexcept {
    busy.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return !interrupted.load(std::memory_order_acquire);
  }
  void leave() noexcept { busy.store(false, std::memory_order_release); }

  [[nodiscard]] std::size_t room() const noexcept { return static_cast<std::size_t>(end - cursor); }

  /// The thread's next stamp, above `floor` too.
  [[nodiscard]] Stamp stamp_above(Stamp floor) const noexcept {
    return (std::max(floor, last_stamp.load(std::memory_order_relaxed)) | stamp_thread_mask) + 1 + raw(thread);
  }

  void commit(std::size_t records, Stamp stamp) noexcept {
    cursor += records;
    std::atomic_ref(block->committed)
        .store(static_cast<std::uint32_t>(cursor - block->records), std::memory_order_release);
    last_stamp.store(stamp, std::memory_order_release);
  }

  Record* cursor = nullptr;
  Record* end = nullptr;
  Block* block = nullptr;
  std::atomic<Stamp> last_stamp{0};
  std::atomic<bool> busy{false};
  std::atomic<bool> interrupted{false};
  ThreadId thread{};
  Pool::Node* node = nullptr;
  /// The number of records in its earlier blocks.
  std::uint64_t position = 0;
  /// The blocks that the drain has not seen yet, newest first.
  std::atomic<Pool::Node*> fresh{nullptr};
};

class Streams;

struct ThreadState {
  /// The stream that this thread used last, and whose it is.
  const Streams* owner = nullptr;
  Stream* stream = nullptr;
  Cause cause = Cause::None;
};

/// Without `constinit` every use would first test whether it has been constructed.
extern constinit thread_local ThreadState this_thread;

}  // namespace statelens::detail
