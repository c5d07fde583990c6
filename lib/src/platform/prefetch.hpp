// A hint that memory will soon be read.
#pragma once

namespace statelens::platform {

/// Any address will do, valid or not.
inline void prefetch([[maybe_unused]] const void* address) noexcept {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

}  // namespace statelens::platform
