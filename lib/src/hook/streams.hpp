// The buffers of one recorder: a stream for each thread, and the pool that feeds them.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "hook/decoder.hpp"
#include "hook/stream.hpp"

namespace statelens::detail {

class alignas(256) Streams : public std::enable_shared_from_this<Streams> {
 public:
  explicit Streams(std::size_t bytes);

  /// Its low byte is zero.
  [[nodiscard]] std::uintptr_t gate() const noexcept { return reinterpret_cast<std::uintptr_t>(this); }

  /// Writes a record from this thread, with a stamp above `floor` and the clock. Zero if there is no room.
  Stamp write(const Record& record, std::string_view data, Stamp floor) noexcept;

  [[nodiscard]] bool durable() const noexcept { return durable_.load(std::memory_order_acquire); }
  /// No earlier than any record that was written before the call.
  [[nodiscard]] Stamp horizon();
  /// For a thread that has ended.
  void give_back(Stream& stream);

  // The rest is for the draining thread.

  /// What has been written and not yet drained.
  [[nodiscard]] std::vector<Backlog>& collect(std::span<const std::uint64_t> positions);
  /// Frees the blocks that `mark` has passed. Those of a durable pool wait until `release` reaches its batch.
  void recycle(const DrainMark& mark);
  /// Any thread.
  void release(std::uint64_t batch) noexcept;
  /// From now on threads write only to `pool`. Keep the old one, which is returned, until after a drain.
  [[nodiscard]] std::unique_ptr<Pool> replace_pool(std::unique_ptr<Pool> pool);

 private:
  struct Thread {
    Stream stream;
    /// The drain's: blocks that it has not finished, oldest first.
    std::vector<Pool::Node*> reading;
  };
  struct Drained {
    Pool::Node* node;
    std::uint64_t batch;
  };

  Stream* stream_of_this_thread() noexcept;
  bool next_block(Stream& stream, const Record& record) noexcept;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Thread>> threads_;
  std::vector<Stream*> idle_;
  /// A writer may use it between `Stream::enter_with_pool` and `leave`.
  std::unique_ptr<Pool> pool_;
  std::atomic<bool> durable_{false};

  std::vector<Thread*> collected_;
  std::vector<Backlog> backlogs_;
  std::deque<Drained> retained_;
  std::atomic<std::uint64_t> released_{0};
};

}  // namespace statelens::detail
