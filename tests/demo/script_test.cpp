#include <gmock/gmock.h>

#include "demo/play.hpp"

namespace demo::testing {
namespace {

using ::testing::ElementsAre;

std::string refusal(std::string_view script, std::string_view scene = "cube") {
  try {
    const Play run{scene, script, 0, {.agents = 20}};
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Script, TakesAnyCaseSpacingAndOrder) {
  Play run{"cube",
           "# A comment\n\n  20\tDOWN   Mouse # another\n010 Point \"CUBE\"#\n"
           "30\xC2\xA0hold\xE3\x80\x80\xE2\x80\x9C"
           "cube\xE2\x80\x9D default",
           40};
  EXPECT_THAT(run.entered("Cube"), ElementsAre("0 Default", "10 MouseOver", "20 MouseDown", "30 Default (forced)"));
}

TEST(Script, SendsATriggerInAnyCaseAndAnUnknownOneAsWritten) {
  Play run{"keys", "1 send vending COIN\n2 send Vending \"kick #2\"", 3};
  EXPECT_THAT(run.story("Vending"), ElementsAre("0 Enter NoCoin", "1 Trigger coin", "1 Exit NoCoin", "1 Enter HasCoin",
                                                "2 Trigger kick #2: unhandled"));
}

TEST(Script, RefusesAWrongLineWithItsNumber) {
  EXPECT_EQ(refusal("\n# fine\npoint cube"),
            R"(line 3: "point" is not a frame number; a line reads like: 10 point cube)");
  for (const std::string number : {"-1", "1.5", "1e3", "99999999999999999999", "\"\""}) {
    EXPECT_THAT(refusal(number + " crash"), ::testing::HasSubstr("is not a frame number")) << number;
  }
  EXPECT_EQ(refusal("1 jump"),
            R"(line 1: unknown action "jump"; the actions are point, down, up, force, send, hold, release, crash)");
  EXPECT_THAT(refusal("1"), ::testing::StartsWith("line 1: the action is missing"));
  EXPECT_EQ(refusal("1 force Cube"), "line 1: expected FRAME force MACHINE STATE");
  EXPECT_EQ(refusal("1 crash now"), "line 1: expected FRAME crash");
  EXPECT_EQ(refusal("1 point Guard 1"),
            "line 1: expected FRAME point OBJECT; a name with spaces goes in double quotes");
  EXPECT_EQ(refusal("1 point \"cube"), "line 1: a double quote is not closed");
  EXPECT_EQ(refusal("1 down F1"), R"(line 1: unknown button "F1"; the buttons are mouse, A to Z, space, left, right)");
}

TEST(Script, RefusesANameThatTheSceneLacks) {
  EXPECT_EQ(refusal("1 crash\n2 point ball"), R"(line 2: unknown object "ball"; the objects are nothing, cube)");
  EXPECT_EQ(refusal("1 release Player"), R"(line 1: unknown machine "Player"; the machines are Cube)");
  EXPECT_EQ(refusal("1 hold Cube Up"),
            R"(line 1: Cube: unknown state "Up"; the states are Default, MouseOver, MouseDown)");
  EXPECT_EQ(refusal("1 send Switch R", "keys"), R"(line 1: "Switch" takes no triggers; use force)");
  EXPECT_THAT(refusal("1 release \"Guard 21\"", "crowd"), ::testing::EndsWith("Guard 16 and 4 more"));
}

}  // namespace
}  // namespace demo::testing
