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
  ActiveList() = default;
  ActiveList(const ActiveList&) = delete;
  ActiveList& operator=(const ActiveList&) = delete;
  ~ActiveList() = default;

  [[nodiscard]] std::span<const StateId> states() const noexcept { return {data_, size_}; }
  [[nodiscard]] StateId top() const noexcept { return size_ == 0 ? StateId::None : data_[size_ - 1]; }
  [[nodiscard]] bool contains(StateId state) const noexcept {
    return std::find(data_, data_ + size_, state) != data_ + size_;
  }

  void enter(StateId state, bool stack) noexcept {
    if (state == StateId::None) return;
    if (size_ != 0 && !stack) exit(state);
    if (size_ >= near_.size()) [[unlikely]]
      make_room();
    data_[size_++] = state;
  }

  void replace_top(StateId state) noexcept { data_[size_ - 1] = state; }

  void exit(StateId state) noexcept {
    for (std::size_t at = size_; at-- > 0;) {
      if (data_[at] != state) continue;
      for (--size_; at < size_; ++at) data_[at] = data_[at + 1];
      return;
    }
  }

 private:
  void make_room() noexcept {
    if (!far_) {
      far_ = std::make_unique<StateId[]>(limits::active_states);
      data_ = std::copy(near_.begin(), near_.end(), far_.get()) - near_.size();
    } else if (size_ == limits::active_states) {
      std::copy(data_ + 1, data_ + size_, data_);
      --size_;
    }
  }

  StateId* data_ = near_.data();
  std::uint16_t size_ = 0;
  std::array<StateId, 15> near_{};
  std::unique_ptr<StateId[]> far_;
};

}  // namespace statelens::detail
