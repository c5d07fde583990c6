#include "timeline/lane.hpp"

#include <algorithm>

namespace statelens::detail {

Step Lane::operator[](std::size_t place) const noexcept {
  if (chunk_count() == 0) return tail_[place + popped_];
  const std::size_t aligned = place + lead();
  const std::size_t chunk = aligned / chunk_steps;
  if (chunk == 0) return chunks_[first_chunk_].steps[place + popped_];
  return (chunk == chunk_count() ? tail_ : chunks_[first_chunk_ + chunk].steps)[aligned % chunk_steps];
}

std::size_t Lane::count_through(Row row) const noexcept {
  if (size_ == 0 || (*this)[size_ - 1].row() <= row) return size_;
  std::size_t low = 0;
  for (std::size_t high = size_ - 1; low < high;) {
    const std::size_t middle = low + ((high - low) / 2);
    if ((*this)[middle].row() <= row) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Lane::Checkpoint Lane::checkpoint(std::size_t place) const noexcept {
  const std::size_t whole = std::min((place + lead()) / chunk_steps, chunk_count());
  if (whole == 0) return {};
  return {&chunks_[first_chunk_ + whole - 1].states_after, (whole * chunk_steps) - lead()};
}

void Lane::grow(std::size_t& bytes) {
  // A crowd has many short lanes, so room comes in proportion to what the lane already holds.
  const std::size_t more = std::max<std::size_t>(size_ / 2, 3);
  counting(tail_, bytes, [&] { tail_.reserve(std::min(tail_.size() + more, chunk_steps)); });
}

void Lane::seal(const ActiveStates* states, std::size_t& bytes) {
  counting(chunks_, bytes,
           [&] { chunks_.push_back({std::move(tail_), states != nullptr ? *states : ActiveStates()}); });
  bytes += heap_bytes(chunks_.back().states_after);
  tail_ = {};
}

void Lane::trim(std::size_t& bytes) {
  std::vector<Step>& steps = chunk_count() != 0 ? chunks_[first_chunk_].steps : tail_;
  counting(steps, bytes, [&] { steps = std::vector<Step>(steps.begin() + popped_, steps.end()); });
  popped_ = 0;
  if (chunk_count() == 0) return;
  trimmed_ = static_cast<std::uint16_t>((chunk_steps - steps.size()) % chunk_steps);
  if (!steps.empty()) return;

  ActiveStates& states = chunks_[first_chunk_++].states_after;
  counting(states, bytes, [&] { states = ActiveStates(); });
  if (first_chunk_ * std::size_t{2} < chunks_.size()) return;
  counting(chunks_, bytes, [&] {
    chunks_ = std::vector<Chunk>(std::make_move_iterator(chunks_.begin() + first_chunk_),
                                 std::make_move_iterator(chunks_.end()));
  });
  first_chunk_ = 0;
}

}  // namespace statelens::detail
