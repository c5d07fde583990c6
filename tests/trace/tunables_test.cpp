#include "statelens/trace/tunables.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <deque>

#include "statelens/hook/probe.hpp"
#include "support/world.hpp"
#include "trace/traces.hpp"

namespace statelens::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

struct Runner {
  explicit Runner(std::string_view name = "Runner") : probe(name) {
    probe.tune("speed", this, &Runner::speed);
    probe.tune("lives", this, &Runner::lives);
    probe.tune("god mode", this, &Runner::god_mode);
    probe.tune("title", this, &Runner::title);
    probe.tune("colour", this, &Runner::colour, Look::Colour);
    probe.watch("not a tunable", 1);
  }

  Probe probe;
  float speed = 0.1F;
  std::int8_t lives = 3;
  bool god_mode = false;
  std::string title = "待機 \"1\"";
  std::array<float, 3> colour{1, 0.5F, 0};
};

class Tunables : public ::testing::Test {
 protected:
  /// The sentence or the error, once the edits have been applied.
  std::string load(std::string_view text) {
    const auto result = load_tunables(world.live, folder.write("t.json", text), [this](const Reply& r) { reply = r; });
    for (int i = 0; i < 4; ++i) world.frame();
    return result ? *result : "refused: " + result.error().message;
  }
  std::string save() {
    world.frame();
    const auto result = save_tunables(world.live, folder / "t.json");
    return result ? bytes_of(folder / "t.json") : "refused: " + result.error().message;
  }
  static std::string with_runner(const std::string& values) {
    return "{\"statelens_tunables\": 1,\n\"machines\": {\"Runner\": {\n" + values + "\n}}}";
  }

  Folder folder;
  World world;
  Runner runner;
  Reply reply;
};

TEST_F(Tunables, AreSavedAsReadableJson) {
  EXPECT_EQ(save(), R"({
  "statelens_tunables": 1,
  "machines": {
    "Runner": {
      "speed": 0.1,
      "lives": 3,
      "god mode": false,
      "title": "待機 \"1\"",
      "colour": [1, 0.5, 0]
    }
  }
}
)");
}

TEST_F(Tunables, ComeBackThroughEditCommands) {
  runner.speed = 1.0F / 3;
  const std::string saved = save();
  runner.speed = 1e30F;
  runner.lives = -1;
  runner.title = "";
  runner.colour[1] = 0;
  const std::string changed = save();
  world.new_lines();

  EXPECT_THAT(load(saved), AllOf(HasSubstr("5 tunables"), HasSubstr("4 changes")));
  EXPECT_TRUE(reply.applied);
  EXPECT_EQ(runner.speed, 1.0F / 3);
  EXPECT_EQ(save(), saved);
  EXPECT_THAT(world.new_lines(), ::testing::Contains(::testing::StartsWith("Command")).Times(4));
  load(changed);
  EXPECT_EQ(runner.speed, 1e30F);
}

TEST_F(Tunables, LoadBeforeTheFirstFrame) {
  load(with_runner("\"speed\": 9"));
  EXPECT_EQ(runner.speed, 9);
}

TEST_F(Tunables, ThatAreNotFiniteStillGiveAFileThatLoads) {
  runner.speed = INFINITY;
  EXPECT_THAT(load(save()), HasSubstr("0 changes"));
}

TEST_F(Tunables, InABadFileAreRefusedWithTheLineAndChangeNothing) {
  const std::string good = "\"speed\": 9,\n";
  const std::pair<std::string, std::string> cases[] = {
      {with_runner(good + "\"lives\": 2,"), "line 5: this is not JSON"},
      {with_runner(good + "\"lives\": 2,5"), "line 4: this is not JSON"},
      {with_runner(good + "\"lives\": 1e999"), "line 4: this is not JSON"},
      {with_runner(good + "\"lives\": 2.5"), "line 4: \"lives\" of \"Runner\" takes a whole number"},
      {with_runner(good + "\"god mode\": 1"), "line 4: \"god mode\" of \"Runner\" takes true or false"},
      {with_runner(good + "\"title\": null"), "line 4: \"title\" of \"Runner\" takes text"},
      {with_runner(good + "\"colour\": [1, 1]"), "takes a list of 3 numbers"},
      {with_runner(good + "\"colour\": [1, 1, 1e39]"), "takes a list of 3 numbers"},
      {with_runner(good + "\"sped\": 1"), "line 4: \"Runner\" has no tunable \"sped\"; it has \"speed\", \"lives\""},
      {with_runner(good + "\"not a tunable\": 1"), "has no tunable"},
      {with_runner(good + "\"Speed\": 1"), "line 4: \"Speed\" is given twice"},
      {with_runner(good + "\"lives\": " + std::string(100'000, '[')), "line 4: this is nested too deeply"},
      {with_runner(good + "\"lives\": 1") + "\n{}", "line 6: this is not JSON"},
      {"{\n\"statelens_tunables\": 2, \"new\": 1}", "line 2: the file is version 2, from a later statelens"},
      {R"({"statelens_tunables": 1, "machines": {"Runer": {"speed": 9}}})", "no machine called \"Runer\""},
      {R"({"statelens_tunables": 1, "machines": {"Runner": [{}, {}]}})", "lists 2 machines"},
      {R"({"statelens_tunables": 1, "machine": {}})", "\"machine\" means nothing here"},
      {"[1]", "not a tunables file"},
      {"", "line 1"},
  };
  const std::string before = save();
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(load(text), AllOf(HasSubstr("refused: "), HasSubstr("t.json"), HasSubstr(cause)));
    EXPECT_EQ(save(), before);
  }
}

TEST_F(Tunables, AreAllPutBackWhenAVariableCannotHoldItsValue) {
  load(with_runner("\"speed\": 9,\n\"lives\": 300"));
  EXPECT_FALSE(reply.applied);
  EXPECT_THAT(reply.message, HasSubstr("line 4"));
  EXPECT_EQ(runner.speed, 0.1F);
  EXPECT_EQ(runner.lives, 3);
}

TEST_F(Tunables, LoadAsPeopleSaveThem) {
  const std::string typed =
      "\r\n{\t\"STATELENS_TUNABLES\": 1, // note\r\n\r\n\"Machines\": {\"runner\": {\"SPEED\": 2.5}}}\r\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : typed) utf16 += {c, '\0'};
  for (const std::string& text : {typed, "\xEF\xBB\xBF" + typed, utf16}) {
    runner.speed = 0;
    world.frame();
    EXPECT_THAT(load(text), HasSubstr("1 change"));
    EXPECT_EQ(runner.speed, 2.5F);
  }
}

TEST_F(Tunables, OfMachinesThatShareANameOrAreGoneAreHandled) {
  Runner twin;
  twin.speed = 7;
  std::string saved;
  {
    const Runner gone("Gone");
    saved = save();
  }
  twin.speed = runner.speed = 0;
  world.frame();
  EXPECT_THAT(load(saved), HasSubstr("Skipped \"Gone\""));
  EXPECT_EQ(runner.speed, 0.1F);
  EXPECT_EQ(twin.speed, 7);
  load(with_runner("\"lives\": 9"));
  EXPECT_EQ(runner.lives + twin.lives, 18);
}

TEST_F(Tunables, WithAwkwardNamesComeBack) {
  std::deque<Runner> runners;
  for (const std::string& name : awkward_names()) runners.emplace_back(name).probe.tune(name, &runner.speed);
  const std::string saved = save();
  for (Runner& each : runners) each.lives = 0;
  world.frame();
  load(saved);
  EXPECT_EQ(save(), saved);
}

TEST_F(Tunables, OfMoreMachinesThanTheCommandQueueHoldsAllLoad) {
  std::deque<Runner> crowd(1'500);
  world.frame();
  load(with_runner(R"("speed": 2, "lives": 1, "god mode": true)"));
  EXPECT_TRUE(reply.applied) << reply.message;
  EXPECT_TRUE(std::all_of(crowd.begin(), crowd.end(), [](const Runner& each) { return each.god_mode; }));
}

}  // namespace
}  // namespace statelens::testing
