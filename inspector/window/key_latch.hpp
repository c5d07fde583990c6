// Before 1.87 Dear ImGui has no queue of input, and misses a key that goes down and up between two frames.
#pragma once

#include <vector>

namespace statelens {

/// Shows such a key as down for one frame, with the modifiers that it had.
class KeyLatch {
 public:
  /// From GLFW's key callback.
  void note(int key, int action, int modifiers);
  /// Just before `ImGui::NewFrame()`.
  void hold();
  /// Once the frame has been built.
  void let_go();

 private:
  std::vector<int> pressed_;
  std::vector<int> held_;
  int pressed_modifiers_ = 0;
  int modifiers_before_ = 0;
};

}  // namespace statelens
