#include <gmock/gmock.h>

#include "minimal/game.hpp"
#include "support/manual.hpp"
#include "support/world.hpp"

namespace {

using ::testing::ElementsAre;

void play(Game& game, Keys keys, int steps) {
  for (; steps > 0; --steps) game.update(keys, 0.01F);
}

TEST(Minimal, RecordsBothHandWrittenMachines) {
  statelens::testing::World world;
  Game game;
  play(game, {.move = 1}, 100);
  play(game, {.jump = true}, 1);
  play(game, {}, 100);
  EXPECT_THAT(world.lines(game.hero.probe.id()), ElementsAre("Enter Idle", "Exit Idle", "Enter Walk", "Exit Walk",
                                                             "Enter Jump", "Exit Jump", "Enter Idle"));
  EXPECT_THAT(world.lines(game.doors[0].state.id()),
              ElementsAre("Enter Closed", "Exit Closed", "Enter Opening", "Exit Opening", "Enter Open"));
  EXPECT_EQ(world.timeline().totals().living_machines, 4U);
}

TEST(Minimal, BothCanBeForcedAndHeld) {
  statelens::testing::World world;
  Game game;
  ASSERT_TRUE(world.force(game.hero.probe.id(), "Jump").applied);
  ASSERT_TRUE(world.hold(game.doors[0].state.id(), "Open").applied);
  play(game, {}, 20);
  EXPECT_GT(game.hero.y, 0.5F);
  EXPECT_EQ(game.doors[0].state, DoorState::Open);
  EXPECT_EQ(game.doors[0].lift, 1);
}

TEST(Minimal, IsWhatTheManualShows) {
  using statelens::testing::samples_missing;
  const auto missing_from_main = samples_missing("docs/integration.md", "demo/minimal/main.cpp");
  for (const std::string& sample : samples_missing("docs/integration.md", "demo/minimal/game.hpp")) {
    EXPECT_THAT(missing_from_main, ::testing::Not(::testing::Contains(sample)));
  }
}

}  // namespace
