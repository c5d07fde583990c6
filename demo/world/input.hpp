// The player's input for one frame, from the real devices or from a script.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <utility>

#include "world/shape.hpp"

namespace demo {

/// A to Z come first; `letter()` names them.
enum class Button : std::uint8_t { Space = 26, Left, Right, Mouse };
inline constexpr std::size_t button_count = static_cast<std::size_t>(Button::Mouse) + 1;

[[nodiscard]] constexpr Button letter(char capital) { return static_cast<Button>(capital - 'A'); }

class Input {
 public:
  /// Empty while the pointer is outside the scene.
  std::optional<Ray> pointer;

  /// Also true for a tap that began and ended within this frame.
  [[nodiscard]] bool down(Button button) const { return held_[index(button)] || pressed(button); }
  /// True only in the frame in which it went down.
  [[nodiscard]] bool pressed(Button button) const { return pressed_[index(button)]; }
  [[nodiscard]] float axis(Button negative, Button positive) const {
    return (down(positive) ? 1.0F : 0.0F) - (down(negative) ? 1.0F : 0.0F);
  }
  [[nodiscard]] bool points_at(const Shape& shape) const { return pointer && shape.hit_by(*pointer); }

  void set(Button button, bool is_down) {
    if (is_down && !held_[index(button)]) {
      pressed_.set(index(button));
      clicked_ = clicked_ || button == Button::Mouse;
    }
    held_[index(button)] = is_down;
  }
  void end_frame() { pressed_.reset(); }
  /// True once for each press of the mouse button, whether or not frames are running.
  [[nodiscard]] bool take_click() { return std::exchange(clicked_, false); }

 private:
  static std::size_t index(Button button) { return static_cast<std::size_t>(button); }

  std::bitset<button_count> held_;
  std::bitset<button_count> pressed_;
  bool clicked_ = false;
};

}  // namespace demo
