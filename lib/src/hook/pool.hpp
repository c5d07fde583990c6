// The free blocks of one region of memory, which any thread takes without a lock.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <vector>

#include "hook/block.hpp"
#include "platform/pages.hpp"

namespace statelens::detail {

class Pool {
 public:
  /// What the recorder keeps about a block outside it.
  struct Node {
    Block* block = nullptr;
    Pool* pool = nullptr;
    /// Its writer has moved on, so its committed length is final.
    std::atomic<bool> sealed{false};
    Node* earlier = nullptr;
    std::atomic<std::uint32_t> next_free{0};
  };

  /// In memory of its own.
  explicit Pool(std::size_t bytes);
  /// In memory that outlives the process.
  explicit Pool(std::span<std::byte> region);

  /// Null if there is none.
  [[nodiscard]] Node* take() noexcept;
  void give_back(Node& node) noexcept;

  [[nodiscard]] bool empty() const noexcept { return free_.load(std::memory_order_relaxed) == 0; }
  [[nodiscard]] bool nearly_empty() const noexcept {
    return free_.load(std::memory_order_relaxed) * 8 <= nodes_.size();
  }
  /// Null unless the region is durable.
  [[nodiscard]] RegionHeader* header() const noexcept { return header_; }

 private:
  void add_blocks(Block* blocks, std::size_t count);

  platform::Pages<Block> own_;
  RegionHeader* header_ = nullptr;
  std::vector<Node> nodes_;
  /// One more than the first free node's index, under a count of changes that rules out ABA.
  std::atomic<std::uint64_t> head_{0};
  std::atomic<std::size_t> free_{0};
};

}  // namespace statelens::detail
