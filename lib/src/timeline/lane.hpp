// An index of some of one machine's events, which grows at the end and is evicted from the start.
#pragma once

#include <vector>

#include "statelens/model/payload.hpp"
#include "timeline/store.hpp"

namespace statelens::detail {

/// What an event does to its machine's states.
enum class Move : std::uint8_t { None, Enter, Exit, Replace };

/// A row, with enough of its event to follow the states without reading it.
class Step {
 public:
  explicit Step(Row row, Move move = Move::None, StateId state = StateId::None) noexcept
      : bits_((raw(row) << 18U) | (std::uint64_t{raw(move)} << 16U) | raw(state)) {}

  [[nodiscard]] Row row() const noexcept { return static_cast<Row>(bits_ >> 18U); }
  [[nodiscard]] Move move() const noexcept { return static_cast<Move>((bits_ >> 16U) & 3U); }
  [[nodiscard]] StateId state() const noexcept { return static_cast<StateId>(bits_ & 0xFFFFU); }

 private:
  std::uint64_t bits_;
};

/// Calls that change it keep `bytes`, the caller's count of memory, up to date.
class Lane {
 public:
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] Step operator[](std::size_t place) const noexcept;
  /// How many of its steps are at or before `row`.
  [[nodiscard]] std::size_t count_through(Row row) const noexcept;

  /// `states` are the machine's after this step, or null for a lane that does not move it.
  void push(Step step, const ActiveStates* states, std::size_t& bytes) {
    if (tail_.size() == tail_.capacity()) [[unlikely]]
      grow(bytes);
    tail_.push_back(step);
    ++size_;
    if (tail_.size() == chunk_steps) [[unlikely]]
      seal(states, bytes);
  }
  void pop(std::size_t& bytes) {
    --size_;
    ++popped_;
    if (passed_ != 0) --passed_;
    // A long lane will soon be through its first chunk, but a short one may keep it for ever.
    if (size_ > 4 * chunk_steps) {
      if (popped_ + trimmed_ == chunk_steps) [[unlikely]]
        trim(bytes);
    } else if (popped_ * std::size_t{2} >= (chunk_count() != 0 ? chunk_steps - trimmed_ : tail_.size())) {
      trim(bytes);
    }
  }

  /// How many of its steps a sweep has passed, so that the sweep need not read them to know.
  [[nodiscard]] std::size_t passed() const noexcept { return passed_; }
  void pass_one(std::uint32_t sweep_number) noexcept {
    passed_ = sweep_number == sweep_number_ ? passed_ + 1 : 1;
    sweep_number_ = sweep_number;
  }

  struct Checkpoint {
    /// Null if the nearest is the lane's start.
    const ActiveStates* states = nullptr;
    std::size_t place = 0;
  };
  /// The states after the first `Checkpoint::place` steps, for the highest such place that is at most `place`.
  [[nodiscard]] Checkpoint checkpoint(std::size_t place) const noexcept;

 private:
  static constexpr std::size_t chunk_steps = 128;

  struct Chunk {
    std::vector<Step> steps;
    ActiveStates states_after;
  };

  [[nodiscard]] std::size_t chunk_count() const noexcept { return chunks_.size() - first_chunk_; }
  /// The number of steps that the first chunk would have lost, had it been full.
  [[nodiscard]] std::size_t lead() const noexcept { return chunk_count() == 0 ? 0 : std::size_t{trimmed_} + popped_; }
  void grow(std::size_t& bytes);
  /// Frees what has been popped.
  void trim(std::size_t& bytes);
  void seal(const ActiveStates* states, std::size_t& bytes);

  std::vector<Step> tail_;
  std::size_t size_ = 0;
  std::vector<Chunk> chunks_;
  std::uint32_t first_chunk_ = 0;
  /// Steps that are gone from the start of the first chunk, or of the tail if there is none.
  std::uint16_t popped_ = 0;
  /// Steps that the first chunk no longer has room for.
  std::uint16_t trimmed_ = 0;
  std::uint32_t passed_ = 0;
  std::uint32_t sweep_number_ = 0;
};

/// What a vector takes from the heap.
template <class T>
[[nodiscard]] std::size_t heap_bytes(const std::vector<T>& vector) noexcept {
  constexpr std::size_t allocator_overhead = 16;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
  return vector.capacity() == 0 ? 0 : (vector.capacity() * sizeof(T)) + allocator_overhead;
}

/// Runs `change`, and counts what that does to the vector's memory.
template <class T, class Change>
void counting(const std::vector<T>& vector, std::size_t& bytes, Change change) {
  bytes -= heap_bytes(vector);
  change();
  bytes += heap_bytes(vector);
}

}  // namespace statelens::detail
