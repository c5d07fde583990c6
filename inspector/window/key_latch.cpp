#include "window/key_latch.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

#include <utility>

namespace statelens {

#if IMGUI_VERSION_NUM < 18700

namespace {

/// Returns the modifiers as they were.
int set_modifiers(int modifiers) {
  ImGuiIO& io = ImGui::GetIO();
  const auto set = [modifiers](bool& is_down, int bit) {
    return std::exchange(is_down, (modifiers & bit) != 0) ? bit : 0;
  };
  return set(io.KeyShift, GLFW_MOD_SHIFT) | set(io.KeyCtrl, GLFW_MOD_CONTROL) | set(io.KeyAlt, GLFW_MOD_ALT);
}

}  // namespace

void KeyLatch::note(int key, int action, int modifiers) {
  const bool is_modifier = key >= GLFW_KEY_LEFT_SHIFT;
  if (key < 0 || is_modifier || action != GLFW_PRESS) return;
  pressed_.push_back(key);
  pressed_modifiers_ = modifiers;
}

void KeyLatch::hold() {
  for (const int key : pressed_) {
    if (!std::exchange(ImGui::GetIO().KeysDown[key], true)) held_.push_back(key);
  }
  // A key that is still down may have outlasted its Shift.
  if (!pressed_.empty()) modifiers_before_ = set_modifiers(pressed_modifiers_);
}

void KeyLatch::let_go() {
  if (!pressed_.empty()) set_modifiers(modifiers_before_);
  pressed_.clear();
  for (const int key : held_) ImGui::GetIO().KeysDown[key] = false;
  held_.clear();
}

#else

void KeyLatch::note(int /*key*/, int /*action*/, int /*modifiers*/) {}
void KeyLatch::hold() {}
void KeyLatch::let_go() {}

#endif

}  // namespace statelens
