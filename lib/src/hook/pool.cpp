#include "hook/pool.hpp"

#include <algorithm>

namespace statelens::detail {
namespace {

constexpr std::size_t fewest_blocks = 8;

std::uint64_t next_head(std::uint64_t head, std::uint32_t first) noexcept {
  return (((head >> 32U) + 1) << 32U) | first;
}

}  // namespace

Pool::Pool(std::size_t bytes) : own_(std::max(bytes / block_bytes, fewest_blocks)) {
  add_blocks(own_.data(), own_.size());
}

Pool::Pool(std::span<std::byte> region) : header_(reinterpret_cast<RegionHeader*>(region.data())) {
  add_blocks(reinterpret_cast<Block*>(header_ + 1), (region.size() - sizeof(RegionHeader)) / block_bytes);
}

void Pool::add_blocks(Block* blocks, std::size_t count) {
  nodes_ = std::vector<Node>(count);
  for (std::size_t i = count; i-- > 0;) {
    nodes_[i].block = blocks + i;
    nodes_[i].pool = this;
    give_back(nodes_[i]);
  }
}

Pool::Node* Pool::take() noexcept {
  std::uint64_t head = head_.load(std::memory_order_acquire);
  while (const auto first = static_cast<std::uint32_t>(head)) {
    Node& node = nodes_[first - 1];
    const std::uint64_t rest = next_head(head, node.next_free.load(std::memory_order_relaxed));
    if (head_.compare_exchange_weak(head, rest, std::memory_order_acquire)) {
      free_.fetch_sub(1, std::memory_order_relaxed);
      return &node;
    }
  }
  return nullptr;
}

void Pool::give_back(Node& node) noexcept {
  free_.fetch_add(1, std::memory_order_relaxed);
  const auto first = static_cast<std::uint32_t>(&node - nodes_.data() + 1);
  std::uint64_t head = head_.load(std::memory_order_relaxed);
  do {
    node.next_free.store(static_cast<std::uint32_t>(head), std::memory_order_relaxed);
  } while (!head_.compare_exchange_weak(head, next_head(head, first), std::memory_order_release));
}

}  // namespace statelens::detail
