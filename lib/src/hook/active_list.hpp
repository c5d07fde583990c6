// The states that a machine is in, as its hooks have reported them.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "statelens/model/ids.hpp"
#include "statelens/model/limits.hpp"

namespace statelens::detail {

/// In the order of entry. It follows the same rules as a timeline's list, so that the two agree after a Gap.
class ActiveList {
 public:
  [[nodiscard]] std::span<const StateId> states() const noexcept { return {data(), size_}; }
  [[nodiscard]] StateId top() const noexcept { return size_ == 0 ? StateId::None : data()[size_ - 1]; }
  [[nodiscard]] bool contains(StateId state) const noexcept {
    return std::find(data(), data() + size_, state) != data() + size_;
  }

  void enter(StateId state, bool stack) noexcept {
    if (state == StateId::None) return;
    if (size_ != 0 && !stack) exit(state);
    if (size_ >= near_.size()) [[unlikely]]
      make_room();
    data()[size_++] = state;
  }

  void replace_top(StateId state) noexcept { data()[size_ - 1] = state; }

  void exit(StateId state) noexcept {
    StateId* const states = data();
    for (std::size_t at = size_; at-- > 0;) {
      if (states[at] != state) continue;
      for (--size_; at < size_; ++at) states[at] = states[at + 1];
      return;
    }
  }

 private:
  [[nodiscard]] StateId* data() noexcept { return spilled_ ? far_.get() : near_.data(); }
  [[nodiscard]] const StateId* data() const noexcept { return spilled_ ? far_.get() : near_.data(); }

  [[gnu::noinline]] void make_room() noexcept {
    if (!spilled_) {
      far_ = std::make_unique<StateId[]>(limits::active_states);
      std::copy(near_.begin(), near_.end(), far_.get());
      spilled_ = true;
    } else if (size_ == limits::active_states) {
      std::copy(far_.get() + 1, far_.get() + size_, far_.get());
      --size_;
    }
  }

  std::uint16_t size_ = 0;
  /// Says what `far_` does, from the same cache line as the first states.
  bool spilled_ = false;
  std::array<StateId, 14> near_{};
  std::unique_ptr<StateId[]> far_;
};

}  // namespace statelens::detail
