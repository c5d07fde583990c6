// The primitives of every stored and sent format: bytes, LEB128 numbers and counted text.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "statelens/model/ids.hpp"

namespace statelens::detail {

/// Appends to a string that the caller owns.
class ByteWriter {
 public:
  explicit ByteWriter(std::string& out) noexcept : out_(&out) {}

  void byte(std::uint8_t value) { out_->push_back(static_cast<char>(value)); }
  void flag(bool value) { byte(value ? 1 : 0); }
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) byte(static_cast<std::uint8_t>(value | 0x80U));
    byte(static_cast<std::uint8_t>(value));
  }
  /// Zigzag, so that small negative numbers stay short.
  void signed_number(std::int64_t value) {
    number((static_cast<std::uint64_t>(value) << 1U) ^ (value < 0 ? UINT64_MAX : 0));
  }
  /// Little-endian.
  void fixed(std::uint64_t value, unsigned bytes) {
    for (unsigned i = 0; i < bytes; ++i) byte(static_cast<std::uint8_t>(value >> (8 * i)));
  }
  void text(std::string_view value) {
    number(value.size());
    out_->append(value);
  }
  template <class Id>
  void id(Id value) {
    number(raw(value));
  }

 private:
  std::string* out_;
};

/// A read that cannot be done gives zero and fails the reader for good, so one check at the end is enough.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) noexcept : rest_(bytes) {}

  [[nodiscard]] bool ok() const noexcept { return ok_; }
  [[nodiscard]] std::string_view rest() const noexcept { return rest_; }
  void fail() noexcept {
    ok_ = false;
    rest_ = {};
  }

  std::string_view take(std::uint64_t size) noexcept {
    if (size > rest_.size()) {
      fail();
      return {};
    }
    const std::string_view taken(rest_.data(), static_cast<std::size_t>(size));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::uint8_t byte() noexcept {
    const std::string_view taken = take(1);
    return taken.empty() ? 0 : static_cast<std::uint8_t>(taken[0]);
  }
  bool flag() noexcept { return number(1) != 0; }
  std::uint64_t number(std::uint64_t most = UINT64_MAX) noexcept {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint8_t next = byte();
      value |= std::uint64_t{next & 0x7FU} << shift;
      if (next >= 0x80) continue;
      if (ok_ && value <= most) return value;
      break;
    }
    fail();
    return 0;
  }
  std::int64_t signed_number() noexcept {
    const std::uint64_t value = number();
    return std::bit_cast<std::int64_t>((value >> 1U) ^ (0 - (value & 1U)));
  }
  std::uint64_t fixed(unsigned bytes) noexcept {
    std::uint64_t value = 0;
    for (unsigned i = 0; i < bytes; ++i) value |= std::uint64_t{byte()} << (8 * i);
    return value;
  }
  std::string_view text() noexcept { return take(number()); }
  template <class Id>
  Id id() noexcept {
    return static_cast<Id>(number(std::numeric_limits<decltype(raw(Id{}))>::max()));
  }
  /// One of an enumeration whose values run from 0 to `last`.
  template <class Enum>
  Enum choice(Enum last) noexcept {
    return static_cast<Enum>(number(raw(last)));
  }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace statelens::detail
