// The demo in a real window, under a real pointer and keyboard.
#include <gmock/gmock.h>

#include <csignal>

#include "desktop/desktop.hpp"
#include "support/programs.hpp"

namespace statelens::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

bool white(Pixel p) { return p.red > 150 && std::abs(p.red - p.green) < 8 && std::abs(p.red - p.blue) < 8; }
bool yellow(Pixel p) { return p.red > 150 && p.green > 130 && p.blue < 70; }
bool green(Pixel p) { return p.red < 80 && p.green > 120 && p.blue < 90; }

struct Point {
  int x;
  int y;
};

// Where things are in a window of 1280x800.
constexpr Point cube{288, 400};
constexpr Point beside_cube{60, 400};
constexpr Point in_panel{680, 600};
constexpr Point keys_button{140, 19};
constexpr Point force_button{813, 108};
constexpr Point hold_button{871, 108};
/// From a button to the third row of the list that it opens.
constexpr int to_third_choice = 70;

class Demo {
 public:
  explicit Demo(int scale = 1)
      : desktop{1280 * scale, 800 * scale},
        process{{demo_program, "--dump"}, {desktop.variable(), "STATELENS_SCALE=" + std::to_string(scale)}},
        window{desktop.adopt_window("statelens demo")} {}

  void point(Point at) { desktop.move_pointer(at.x, at.y); }
  void click(Point at) { desktop.click(at.x, at.y); }
  void press() { desktop.xdotool({"mousedown", "1"}); }
  void release() { desktop.xdotool({"mouseup", "1"}); }
  /// Down and up again within one frame.
  void tap(const std::string& keys) { desktop.xdotool({"key", "--delay", "0", keys}); }
  /// Long enough for several frames, before a check that nothing has changed.
  void linger() { desktop.xdotool({"sleep", "0.5"}); }

  bool turns(bool (*colour)(Pixel), Point at = cube) {
    return eventually([&] { return desktop.count({at.x - 20, at.y - 20, 40, 40}, colour) > 1400; });
  }
  bool logs(const std::string& text) {
    return eventually([&] { return process.err().find(text) != std::string::npos; });
  }
  std::string dump() {
    process.signal(SIGTERM);
    EXPECT_EQ(process.wait(), 0) << process.err();
    return process.out();
  }

  Desktop desktop;
  Process process;
  std::string window;
};

TEST(Window, TheCubeAnswersThePointerAndShowsItsPast) {
  Demo demo;
  ASSERT_TRUE(demo.turns(white));
  demo.point(cube);
  ASSERT_TRUE(demo.turns(yellow));
  demo.press();
  ASSERT_TRUE(demo.turns(green));
  demo.point(in_panel);
  demo.linger();
  ASSERT_TRUE(demo.turns(green));
  demo.release();
  ASSERT_TRUE(demo.turns(white));

  // The panel ignores keys until a frame after the click has ended, and a busy machine draws few frames.
  demo.click(in_panel);
  demo.linger();
  demo.linger();
  // The first step goes to the transition that led to the present.
  for (const auto colour : {white, yellow, green}) {
    demo.tap("shift+Left");
    demo.linger();
    ASSERT_TRUE(demo.turns(colour));
  }
  demo.tap("l");
  ASSERT_TRUE(demo.turns(white));
}

TEST(Window, ThePanelForcesAndHoldsTheCubeAndKeepsItsClicksToItself) {
  Demo demo;
  ASSERT_TRUE(demo.turns(white));
  demo.point(in_panel);
  demo.linger();
  demo.press();
  demo.linger();
  demo.point(cube);
  demo.linger();
  demo.point(in_panel);
  demo.linger();
  demo.release();
  EXPECT_THAT(demo.process.err(), Not(HasSubstr("Enter MouseDown")));

  demo.click(force_button);
  demo.click({force_button.x + 20, force_button.y + to_third_choice});
  ASSERT_TRUE(demo.logs("Cube Enter MouseDown"));
  ASSERT_TRUE(demo.turns(white));
  demo.click(hold_button);
  demo.click({hold_button.x + 20, hold_button.y + to_third_choice});
  ASSERT_TRUE(demo.turns(green));
  EXPECT_THAT(demo.dump(), ContainsRegex(R"("kind":"enter","state":"MouseDown"[^}]*"forced":true)"));
}

TEST(Window, PickingIsRightAtDoubleScaleAndAfterAResize) {
  Demo demo{2};
  demo.desktop.xdotool({"windowsize", demo.window, "1600", "500"});
  const Point moved{360, 250};
  ASSERT_TRUE(demo.turns(white, moved));
  demo.point(moved);
  ASSERT_TRUE(demo.turns(yellow, moved));
  demo.point({moved.x + 180, moved.y});
  ASSERT_TRUE(demo.turns(white, moved));
}

TEST(Window, AnotherSceneGetsEvenAQuickKey) {
  Demo demo;
  ASSERT_TRUE(demo.turns(white));
  demo.click(keys_button);
  ASSERT_TRUE(demo.logs("Vending Enter NoCoin"));
  demo.point(beside_cube);
  demo.tap("c");
  EXPECT_TRUE(demo.logs("Vending Enter HasCoin"));
}

TEST(Window, AScriptedRunSavesItsLastFrame) {
  const Desktop desktop{1280, 800};
  const Scratch scratch;
  const auto save_as = [&](const std::string& name) {
    return Process{{demo_program, "--frames", "5", "--screenshot", scratch.path(name)}, {desktop.variable()}}.wait();
  };
  ASSERT_EQ(save_as("画面 1.png"), 0);
  // The signature, then the header's width and height.
  const std::string png = scratch.read("画面 1.png");
  EXPECT_EQ(png.substr(1, 3), "PNG");
  EXPECT_EQ(png.substr(16, 8), std::string("\0\0\x05\x00\0\0\x03\x20", 8));
  EXPECT_EQ(save_as("no/folder.png"), 2);
}

TEST(Window, AtDoubleScaleItStillFitsTheScreen) {
  const Desktop desktop{1536, 1024};
  const Scratch scratch;
  Process demo{{demo_program, "--frames", "10", "--screenshot", scratch.path("big.png")},
               {desktop.variable(), "STATELENS_SCALE=2"}};
  ASSERT_EQ(demo.wait(), 0);
  EXPECT_EQ(scratch.read("big.png").substr(16, 8), std::string("\0\0\x06\x00\0\0\x04\x00", 8));
}

}  // namespace
}  // namespace statelens::testing
