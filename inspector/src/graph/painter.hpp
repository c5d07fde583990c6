// Draws a laid-out diagram, as far as it is on screen.
#pragma once

#include <optional>
#include <vector>

#include "analysis/heat.hpp"
#include "common/compat.hpp"
#include "graph/diagram.hpp"

#ifndef IMGUI_DISABLE

namespace statelens::ui {

/// A node or an arrow of a diagram, or neither.
struct Part {
  std::optional<std::size_t> node;
  std::optional<std::size_t> arrow;
};

struct Picture {
  const Schema& chart;
  const Diagram& diagram;
  const Layout& layout;
  /// Where the layout's origin is on the screen, and the pixels to one of its ems.
  ImVec2 origin;
  float scale;
  /// The part of the layout that is on screen.
  Box visible;

  const ActiveStates& active;
  std::span<const std::size_t> last_arrows{};
  Part hovered{};
  StateId held = StateId::None;
  std::span<const StateId> breakpoints{};
  bool past = false;
  const Heat* heat = nullptr;
};

void paint(ImDrawList& list, const Picture& picture);

/// What is under a point of the layout. A line counts within `reach` of it.
[[nodiscard]] Part part_at(const Diagram& diagram, const Layout& layout, Point point, float reach);

}  // namespace statelens::ui

#endif
