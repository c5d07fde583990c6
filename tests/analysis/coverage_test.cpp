#include <gmock/gmock.h>

#include <deque>
#include <random>

#include "analysis/game.hpp"
#include "statelens/live/sequence.hpp"

namespace statelens::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> edges_of(Game& game, const Probe& probe) {
  const Catalog& catalog = game.timeline().catalog();
  const Schema& chart = *catalog.chart(game.timeline().machine(probe.id())->chart);
  std::vector<std::string> lines;
  for (const EdgeCoverage& each : game.coverage(probe).edges) {
    lines.push_back(std::string(chart.name_of(each.edge.from)) + '>' + std::string(chart.name_of(each.edge.to)) + ' ' +
                    std::string(catalog.name(each.edge.trigger)) + (each.declared ? " = " : " seen ") +
                    std::to_string(each.count));
  }
  return lines;
}

TEST(Coverage, CountsVisitsAndTimeWithForcedVisitsApart) {
  Game game;
  Probe door("Door", {"Closed", "Open", "Locked", "Broken"});
  let_be_forced(door);
  door.enter("Closed");
  game.run(60);
  door.transition("push", "Open");
  game.run(30);
  door.transition("pull", "Closed");
  game.run(30);
  ASSERT_TRUE(game.force(door.id(), "Locked").applied);

  const Coverage coverage = game.coverage(door);
  EXPECT_EQ(coverage.machines, 1U);
  EXPECT_EQ(coverage.states[0].visits, 2U);
  EXPECT_NEAR(coverage.states[0].seconds, 1.5, 0.02);
  EXPECT_NEAR(coverage.states[1].seconds, 0.5, 1e-5);
  EXPECT_EQ(coverage.states[2].visits, 0U);
  EXPECT_EQ(coverage.states[2].forced_visits, 1U);
  EXPECT_FALSE(coverage.states[2].reached);
  EXPECT_FALSE(coverage.states[3].reached);
  EXPECT_THAT(edges_of(game, door), ElementsAre("Closed>Open push seen 1", "Open>Closed pull seen 1"));
}

TEST(Coverage, EdgesAreObservedHoweverTheyAreRecorded) {
  Game game;
  Probe probe("Player", {"A", "B", "C"});
  probe.enter("A");
  probe.transition("B");
  probe.trigger("go");
  probe.exit("B");
  probe.enter("C");
  probe.transition("A");
  probe.transition("B");
  probe.push("C");
  probe.pop();
  probe.trigger("again");
  probe.push("C");
  EXPECT_THAT(edges_of(game, probe), ElementsAre("A>B  seen 2", "B>C go seen 1", "C>A  seen 1", "B>C  seen 1",
                                                 "C>B  seen 1", "B>C again seen 1"));
}

TEST(Coverage, TransitionsAreMatchedToDeclaredEdges) {
  constexpr StateId a{0};
  constexpr StateId b{1};
  const StateSpec states[] = {{"A"}, {"B"}, {"Dead"}};
  const EdgeSpec edges[] = {{a, b, EdgeKind::Trigger, "go"},
                            {a, b, EdgeKind::Trigger, "run"},
                            {b, a, EdgeKind::Request},
                            {StateId::None, StateId{2}, EdgeKind::Trigger, "die"},
                            {a, StateId::None, EdgeKind::Trigger, "tick"}};
  Game game;
  Probe probe("Player", ChartSpec{"Player", states, edges});
  probe.enter("A");
  probe.trigger("tick", Outcome::Handled);
  probe.transition("run", "B");
  probe.transition("A");
  probe.transition("die", "Dead");
  probe.transition("revive", "B");
  probe.transition("die", "Dead");
  EXPECT_THAT(edges_of(game, probe), ElementsAre("A>B go = 0", "A>B run = 1", "B>A  = 1", ">Dead die = 2",
                                                 "A> tick = 1", "Dead>B revive seen 1"));
}

TEST(Coverage, TimeMatchesAFrameByFrameCountThroughGapsFaultsAndEviction) {
  Game game(1U << 20U);
  std::mt19937 random(3);
  std::deque<Probe> probes;
  const Probe keeper("Guard 0", {"A", "B", "C"});
  const ChartId chart = game.timeline().machine(keeper.id())->chart;
  std::array<double, 3> expected{};
  game.frame();
  for (int frame = 0; frame < 2'000; ++frame) {
    if (probes.size() < 20) probes.emplace_back("Guard 1", std::initializer_list<std::string_view>{"A", "B", "C"});
    const bool blind = random() % 50 == 0;
    game.live.set_recording(!blind);
    for (Probe& probe : probes) {
      const auto state = random() % 3;
      const auto action = random() % 100;
      if (action < 30) probe.transition(state);
      if (action == 30) probe.enter(state);
      if (action == 31) probe.exit(state);
    }
    game.live.set_recording(true);
    if (random() % 10 == 0) probes.pop_front();
    for (std::size_t state = 0; state < expected.size(); ++state) {
      expected[state] += static_cast<double>(game.timeline().count_in(chart, StateId(state))) * World::dt;
    }
    game.frame();
  }
  ASSERT_GT(game.timeline().totals().evicted, 0U);
  ASSERT_GT(game.timeline().totals().lost, 0U);
  const Coverage coverage = game.coverage(keeper);
  for (std::size_t state = 0; state < expected.size(); ++state) {
    EXPECT_NEAR(coverage.states[state].seconds, expected[state], 0.01);
  }
}

TEST(Coverage, OutlivesTheMachinesThatAreForgotten) {
  Game game(1U << 20U);
  game.run(900, [](int) {
    for (int count = 0; count < 50; ++count) Probe("Bullet", {"Fly"}).enter("Fly");
  });
  EXPECT_LT(game.timeline().machines_of(ChartId{0}).size(), 5'000U);
  EXPECT_EQ(game.analysis().coverage(ChartId{0}).states.at(0).visits, 45'000U);
}

class Sequence : public ::testing::Test, public Game {
 protected:
  Sequence() {
    door.enter("Closed", Site::none());
    run(3, [this](int) { door.trigger("knock", Outcome::Handled, Site::none()); });
    door.transition("push", "Open", Site::at("door.cpp", 7));
  }
  Probe door{"Door", {"Closed", "Open"}};
};

TEST_F(Sequence, PassesForAStretchAndForTheWhole) {
  EXPECT_TRUE(check_sequence(live, "Door", {"Exit Closed", "Enter Open"}));
  EXPECT_FALSE(check_sequence(live, "Door", {"Enter Closed"}, Match::Whole));
  EXPECT_TRUE(check_sequence(live, "Door",
                             {"Enter Closed", "Trigger knock: handled", "Trigger push", "Exit Closed", "Enter Open"},
                             Match::Whole));
}

TEST_F(Sequence, AFailureShowsWhereTheyPart) {
  EXPECT_EQ(check_sequence(live, "Door", {"Trigger push", "Exit Closed", "Enter Locked"}).error().message,
            "\"Door\" did not record the expected steps. They part at step 3 (- expected, + recorded):\n"
            "    Trigger push\n"
            "    Exit Closed\n"
            "  - Enter Locked\n"
            "  + Enter Open    (frame 2, door.cpp:7)\n");
  EXPECT_EQ(check_sequence(live, "Gate", {"Enter Open"}).error().message, "no machine is named \"Gate\"");
  EXPECT_FALSE(check_sequence(live, "Door", {}));
}

TEST_F(Sequence, AnEarlierMachineOfTheSameNameDoesNotMakeItPass) {
  Probe("Gate", {"Up"}).enter("Up");
  EXPECT_TRUE(check_sequence(live, "Gate", {"Enter Up"}));
  const Probe second("Gate", {"Up"});
  EXPECT_FALSE(check_sequence(live, "Gate", {"Enter Up"}));
}

TEST_F(Sequence, NoTestIsWrittenAcrossAGap) {
  live.set_recording(false);
  door.transition("Closed");
  live.set_recording(true);
  frame();
  EXPECT_THAT(write_assertion(timeline(), door.id(), Seq::None, Seq::Last).error().message, HasSubstr("were lost"));
}

}  // namespace
}  // namespace statelens::testing
