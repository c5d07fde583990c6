// A real window cannot be made to take its keys within one chosen frame, so these stand in for GLFW.
#include "window/key_latch.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <gtest/gtest.h>

#include "inspector/screen.hpp"

#if IMGUI_VERSION_NUM < 18700

namespace statelens::testing {
namespace {

class Keys : public ::testing::Test {
 protected:
  /// What a widget sees in the next frame.
  std::string frame() {
    latch.hold();
    screen.frames();
    latch.let_go();
    return seen;
  }

  KeyLatch latch;
  std::string seen;
  Screen screen{[this] {
    seen = ImGui::GetIO().KeyShift ? "Shift " : "";
    if (ImGui::IsKeyDown(GLFW_KEY_LEFT)) seen += "Left";
  }};
};

TEST_F(Keys, ATapBetweenTwoFramesLastsForOne) {
  latch.note(GLFW_KEY_LEFT, GLFW_PRESS, GLFW_MOD_SHIFT);
  latch.note(GLFW_KEY_LEFT, GLFW_RELEASE, 0);
  EXPECT_EQ(frame(), "Shift Left");
  EXPECT_EQ(frame(), "");
}

TEST_F(Keys, AKeyThatOutlastsItsShiftStillBeginsWithIt) {
  latch.note(GLFW_KEY_LEFT, GLFW_PRESS, GLFW_MOD_SHIFT);
  ImGui::GetIO().KeysDown[GLFW_KEY_LEFT] = true;
  latch.note(GLFW_KEY_LEFT_SHIFT, GLFW_RELEASE, 0);
  EXPECT_EQ(frame(), "Shift Left");
  EXPECT_EQ(frame(), "Left");
}

}  // namespace
}  // namespace statelens::testing

#endif
