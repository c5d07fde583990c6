#include "platform/clock.hpp"

#include <chrono>

#if defined(__x86_64__) && !defined(_MSC_VER)
#include <cpuid.h>
#endif

namespace statelens::platform {
namespace {

bool has_invariant_cycle_counter() {
  [[maybe_unused]] constexpr unsigned power_management_leaf = 0x80000007;
  [[maybe_unused]] constexpr unsigned invariant_bit = 1U << 8U;
#if defined(_MSC_VER) && defined(_M_X64)
  int registers[4] = {};
  __cpuid(registers, static_cast<int>(power_management_leaf));
  return (static_cast<unsigned>(registers[3]) & invariant_bit) != 0;
#elif defined(__x86_64__)
  unsigned ignored = 0;
  unsigned features = 0;
  return __get_cpuid(power_management_leaf, &ignored, &ignored, &ignored, &features) != 0 &&
         (features & invariant_bit) != 0;
#else
  return false;
#endif
}

}  // namespace

constinit TickSource tick_source;

void start_clock() {
  [[maybe_unused]] static const bool started = [] {
    constexpr std::uint64_t room_for_skew = 1U << 24U;
    tick_source.cycle_counter = has_invariant_cycle_counter();
    tick_source.origin = (ticks() - room_for_skew) / 8 * 8;
    return true;
  }();
}

std::int64_t steady_ns() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace statelens::platform
