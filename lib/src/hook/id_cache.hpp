// A thread's memory of the ids that go with a call, so that the next one takes one look-up and not three.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "hook/block.hpp"
#include "statelens/hook/name.hpp"

namespace statelens::detail {

/// The second half of a Record. It is stored as two words, since a record that is put together on the stack stalls on
/// being copied.
struct RecordWords {
  /// Machine, site and state.
  std::uint64_t who = 0;
  /// Target, name, guard, kind and flags.
  std::uint64_t what = 0;
};
static_assert(offsetof(Record, machine) + sizeof(RecordWords) == sizeof(Record));

/// `field` where it lies in its word, given its `offsetof` in a Record.
template <class Field>
[[nodiscard]] constexpr std::uint64_t in_word(Field field, std::size_t offset) noexcept {
  return std::uint64_t{raw(field)} << (8 * (offset % 8));
}

/// A new entry replaces the one in its place. No site and no names is key 0, which a blank entry answers rightly.
class IdCache {
 public:
  [[nodiscard]] static constexpr std::uint64_t key_of(Site site, Name name = {}, Name guard = {}) noexcept {
    return site.key() ^ name.key() ^ std::rotl(guard.key(), 1);
  }

  /// With the site, the name and the guard filled in. Null if they are not known.
  [[nodiscard]] const RecordWords* find(std::uint64_t key) const noexcept {
    const Entry& entry = entries_[key >> (64 - bits)];
    return entry.key == key ? &entry.words : nullptr;
  }

  void insert(std::uint64_t key, const Record& record) noexcept {
    entries_[key >> (64 - bits)] = {
        {in_word(record.site, offsetof(Record, site)),
         in_word(record.name, offsetof(Record, name)) | in_word(record.guard, offsetof(Record, guard))},
        key};
  }

 private:
  static constexpr unsigned bits = 10;

  struct Entry {
    RecordWords words;
    std::uint64_t key = 0;
  };
  std::array<Entry, std::size_t{1} << bits> entries_{};
};

}  // namespace statelens::detail
