// The least that recording an event can cost: a 24-byte store into a thread-local ring, with a reading of the clock.
#pragma once

#include <benchmark/benchmark.h>

#include <array>
#include <cstdint>

#include "platform/clock.hpp"

namespace bench {

class FloorRing {
 public:
  /// Before a row's first `record`. Returns `count`.
  std::uint64_t prepare() {
    statelens::platform::start_clock();
    benchmark::DoNotOptimize(this);
    return count_;
  }
  void record(std::uint64_t ticks = statelens::platform::ticks()) {
    const std::uint64_t count = count_++;
    entries_[count % entries_.size()] = {ticks, count, 1};
    benchmark::ClobberMemory();
  }
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  struct Entry {
    std::uint64_t ticks;
    std::uint64_t first;
    std::uint64_t second;
  };
  std::array<Entry, 4096> entries_{};
  std::uint64_t count_ = 0;
};

inline constinit thread_local FloorRing floor_ring;

}  // namespace bench
