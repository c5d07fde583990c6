// The cheapest clock that all cores agree on.
#pragma once

#include <cstdint>

#if defined(_MSC_VER) && defined(_M_X64)
#include <intrin.h>
#endif

namespace statelens::platform {

struct TickSource {
  /// False where the cycle counter is missing or changes its rate. Ticks are then nanoseconds.
  bool cycle_counter = false;
  /// A multiple of 8.
  std::uint64_t origin = 0;
};
extern constinit TickSource tick_source;

/// Any number of times, from any thread, before the first `ticks`.
void start_clock();

[[nodiscard]] std::int64_t steady_ns() noexcept;

/// The counter itself, for a caller who knows that it is in use.
[[nodiscard]] inline std::uint64_t cycles() noexcept {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(_M_X64)
  return __rdtsc();
#else
  return 0;
#endif
}

/// Since shortly before `start_clock`, at a rate that has to be measured.
[[nodiscard]] inline std::uint64_t ticks() noexcept {
  return (tick_source.cycle_counter ? cycles() : static_cast<std::uint64_t>(steady_ns())) - tick_source.origin;
}

}  // namespace statelens::platform
