// The demo as a script outside the project uses it.
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "desktop/process.hpp"
#include "support/programs.hpp"

namespace statelens::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Words demo(Words flags) {
  flags.insert(flags.begin(), demo_program);
  return flags;
}

std::string output_of(const Words& command) {
  Process process{command};
  EXPECT_EQ(process.wait(), 0) << process.err();
  return process.out();
}

/// Each Enter of a dump, as `10 MouseOver`.
Words entered(const std::string& dump) {
  Words entries;
  std::istringstream lines{dump};
  for (std::string line; std::getline(lines, line);) {
    const auto event = nlohmann::json::parse(line);
    if (event.at("kind") != "enter") continue;
    entries.push_back(event.at("frame").dump() + " " + event.at("state").get<std::string>() +
                      (event.at("forced").get<bool>() ? " forced" : ""));
  }
  return entries;
}

TEST(Flags, DumpGoesToStandardOutputAndTheLogToStandardError) {
  const Scratch scratch;
  const std::string script = scratch.write("台本 1.txt",
                                           "\xEF\xBB\xBF"
                                           "10 point cube\r\n19 hold Cube Default\r\n20 crash\r\n");
  Process run{demo({"--headless", "--script", script, "--frames", "20", "--dump"})};
  ASSERT_EQ(run.wait(), 0) << run.err();
  EXPECT_THAT(entered(run.out()), ElementsAre("0 Default", "10 MouseOver", "19 Default forced"));
  EXPECT_THAT(run.out(), HasSubstr(R"("game_ns":166666667,"frame":10)"));
  EXPECT_THAT(run.err(), AllOf(HasSubstr("Cube Enter Default"), HasSubstr("Cube Enter MouseOver")));
}

TEST(Flags, TheCrowdIsNotLogged) {
  Process run{demo({"--headless", "--scene", "crowd", "--agents", "4", "--frames", "20"})};
  EXPECT_EQ(run.wait(), 0);
  EXPECT_EQ(run.err(), "");
}

TEST(Flags, AWrongCallNamesItsCauseBeforeAnythingRuns) {
  const Scratch scratch;
  const std::pair<Words, std::string> calls[] = {
      {{"--headless", "--scene", "moon"}, "the scenes are cube, collider"},
      {{"--headless", "--frames", "-1"}, "\"-1\" is not a whole number"},
      {{"--headless", "--agents", "0"}, "--agents"},
      {{"--headless", "--colour"}, "--colour"},
      {{"--headless", "--screenshot", "a.png"}, "--screenshot"},
      {{"--headless", "--script", scratch.path("absent.txt")}, "absent.txt"},
      {{"--headless", "--script", scratch.write("s.txt", "1 crash\n2 force Cube Up"), "--record", scratch.path("t")},
       "s.txt: line 2"},
      {{"--headless", "--record", scratch.path("no/folder")}, "no/folder"},
      {{"--headless", "--listen", "port"}, "port"},
      {{"--frames", "1"}, "--headless"},
  };
  for (const auto& [flags, cause] : calls) {
    Process run{demo(flags)};
    EXPECT_EQ(run.wait(), 2) << cause;
    EXPECT_THAT(run.err(), AllOf(HasSubstr(cause), Not(HasSubstr("Cube Enter"))));
    EXPECT_EQ(run.out(), "");
  }
  EXPECT_FALSE(std::filesystem::exists(scratch.path("t")));
}

TEST(Flags, ASignalEndsARealTimeRunCleanly) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Process run{demo({"--headless", "--dump"})};
    ASSERT_TRUE(eventually([&] { return run.err().find("Cube Enter Default") != std::string::npos; }));
    run.signal(signal);
    EXPECT_EQ(run.wait(), 0);
    EXPECT_THAT(entered(run.out()), ElementsAre("0 Default"));
  }
}

TEST(Flags, ACrashLeavesItsLastFrameInTheTrace) {
  const Scratch scratch;
  const std::string script = scratch.write("s.txt", "10 point cube\n20 down mouse\n20 crash");
  Process run{demo({"--headless", "--script", script, "--frames", "50", "--record", scratch.path("t")})};
  EXPECT_EQ(run.wait(), 128 + SIGKILL);
  EXPECT_THAT(entered(output_of({statelens_program, "dump", scratch.path("t"), "--format", "jsonl"})),
              ElementsAre("0 Default", "10 MouseOver", "20 MouseDown"));
}

TEST(Flags, EachScenesSampleScriptPlaysAndGivesNoFindings) {
  const Scratch scratch;
  for (const std::string scene : {"cube", "collider", "keys", "platformer", "runner", "crowd"}) {
    const std::string script = STATELENS_SOURCE_DIR "/demo/scripts/" + scene + ".txt";
    const std::string trace = scratch.path(scene);
    const std::string dump = output_of(demo({"--headless", "--scene", scene, "--agents", "400", "--script", script,
                                             "--frames", "400", "--record", trace, "--dump"}));
    EXPECT_GT(entered(dump).size(), 2U) << scene;
    EXPECT_TRUE(dump == output_of({statelens_program, "dump", trace, "--format", "jsonl"})) << scene;
    EXPECT_EQ(output_of({statelens_program, "check", trace, "--format", "jsonl"}), "") << scene;
  }
}

TEST(Flags, AListeningDemoCanBeForced) {
  Process run{demo({"--headless", "--scene", "keys", "--listen", "0"})};
  const std::string mark = "listening on ";
  ASSERT_TRUE(eventually([&] { return run.err().find(mark) != std::string::npos; }));
  std::string address;
  std::istringstream{run.err().substr(run.err().find(mark) + mark.size())} >> address;
  output_of({statelens_program, "force", address, "Vending", "HasCoin"});
  EXPECT_THAT(output_of({statelens_program, "list", address}), ::testing::ContainsRegex("Vending.*HasCoin"));
}

}  // namespace
}  // namespace statelens::testing
