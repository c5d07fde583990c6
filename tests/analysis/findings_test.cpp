#include <gmock/gmock.h>

#include <cmath>
#include <deque>
#include <random>

#include "analysis/game.hpp"
#include "model/encode.hpp"
#include "statelens/detail/text.hpp"
#include "timeline/replay.hpp"

namespace statelens::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr StateId s0{0};
constexpr StateId s1{1};
constexpr StateId s2{2};
constexpr StateId s3{3};
constexpr StateId s4{4};

void bounce(Probe& probe, int change) {
  change % 2 == 0 ? probe.transition("sees", "Chase") : probe.transition("lost", "Patrol");
}

class Findings : public ::testing::Test, public Game {
 protected:
  Probe& add(std::string_view name, std::string_view state = "Patrol") {
    Probe& probe = probes.emplace_back(name, std::initializer_list<std::string_view>{"Patrol", "Chase", "Search"});
    probe.enter(state);
    let_be_forced(probe);
    return probe;
  }
  Probe& add(std::string_view name, const ChartSpec& chart, std::string_view state) {
    Probe& probe = probes.emplace_back(name, chart);
    probe.enter(state);
    let_be_forced(probe);
    return probe;
  }

  /// Each of the first `count` searches for half a second in every two.
  void go_on_rounds(int frames, std::size_t count, std::size_t first = 0) {
    run(frames, [&](int) {
      ++tick;
      for (std::size_t index = first; index < count; ++index) {
        const std::size_t phase = (tick + index) % 120;
        if (phase == 0) probes[index].transition("Search");
        if (phase == 30 && tick > 30) probes[index].transition("Patrol");
      }
    });
  }
  void add_guards(int count) {
    for (int number = 1; number <= count; ++number) add("Guard " + std::to_string(number));
  }

  std::deque<Probe> probes;
  std::size_t tick = 0;
};

TEST_F(Findings, FlickerNamesTheCycleAndItsConditions) {
  Probe& guard = add("Guard");
  run(60);
  run(300, [&](int frame) { bounce(guard, frame); });
  EXPECT_THAT(messages(), ElementsAre("Guard flickers from 1.03 s (frame 62), 20 changes in 0.31 s: Patrol -> Chase on "
                                      "\"sees\", Chase -> Patrol on \"lost\"."));
  const Finding& finding = analysis().findings().front();
  EXPECT_THAT(finding.states, ElementsAre(s0, s1));
  EXPECT_EQ(finding.count, 1U) << "one unbroken bout";
  EXPECT_EQ(timeline().event(finding.machines[0].event)->machine, guard.id());

  run(120);
  run(30, [&](int frame) { bounce(guard, frame); });
  EXPECT_EQ(analysis().findings().front().count, 2U);
}

TEST_F(Findings, FlickerWithoutTriggersNamesTheGuardThatChanged) {
  Probe& guard = add("Guard");
  run(40, [&](int frame) { guard.transition(guard.check("in sight", frame % 2 == 0) ? "Chase" : "Patrol"); });
  EXPECT_THAT(messages(), ElementsAre(HasSubstr("Patrol -> Chase after a change of \"in sight\"")));
}

TEST_F(Findings, FlickerCanGoRoundThreeStates) {
  Probe& guard = add("Guard");
  run(40, [&](int frame) { guard.transition((frame + 1) % 3); });
  ASSERT_THAT(found(), ElementsAre("flicker Guard"));
  EXPECT_THAT(analysis().findings().front().states, ElementsAre(s0, s1, s2));
}

TEST_F(Findings, QuickClickingAShortBoutAndReentryAreNotFlicker) {
  Probe& clicked = add("Clicked");
  Probe& brief = add("Brief");
  Probe& again = add("Again");
  run(600, [&](int frame) {
    if (frame % 4 == 0) bounce(clicked, frame / 4);
    if (frame < 19) bounce(brief, frame);
    again.transition("Patrol");
  });
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Findings, BusyParallelRegionsAreJudgedEachOnItsOwn) {
  const StateSpec states[] = {{"Root", StateId::None, StateKind::Parallel},
                              {"Legs", s0},
                              {"Arms", s0},
                              {"Walk", s1},
                              {"Run", s1},
                              {"Aim", s2},
                              {"Fire", s2}};
  Probe& soldier = add("Soldier", {"Soldier", states}, "Root");
  for (const char* state : {"Legs", "Walk", "Arms", "Aim"}) soldier.enter(state);
  const auto swap = [&](int change, const char* a, const char* b) {
    soldier.exit(change % 2 == 0 ? a : b);
    soldier.enter(change % 2 == 0 ? b : a);
  };
  run(400, [&](int frame) {
    if (frame % 5 == 0) swap(frame / 5, "Walk", "Run");
    if (frame % 5 == 2) swap(frame / 5, "Aim", "Fire");
  });
  EXPECT_THAT(found(), IsEmpty());
  run(40, [&](int frame) { swap(frame, "Aim", "Fire"); });
  EXPECT_THAT(messages(), ElementsAre(HasSubstr("Aim -> Fire, Fire -> Aim")));
}

TEST_F(Findings, TheSameFaultInManyMachinesIsOneFinding) {
  add_guards(150);
  run(40, [&](int frame) {
    for (Probe& guard : probes) bounce(guard, frame);
  });
  ASSERT_THAT(analysis().findings(), SizeIs(1));
  const Finding& finding = analysis().findings().front();
  EXPECT_THAT(finding.machines, SizeIs(Finding::most_machines));
  EXPECT_TRUE(finding.more_machines);
  EXPECT_EQ(finding.count, 150U);
}

TEST_F(Findings, WhatTheUserForcesRaisesNothing) {
  Probe& guard = add("Guard");
  for (int turn = 0; turn < 100; ++turn) {
    ASSERT_TRUE(force(guard.id(), "Chase").applied);
    guard.transition("Search");
    guard.transition("Patrol");
  }
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Findings, AnOverriddenGuardRaisesNothingUntilItIsLifted) {
  Probe& guard = add("Guard");
  ASSERT_FALSE(guard.check("sees", false));
  ASSERT_TRUE(apply({.kind = CommandKind::Override, .machine = guard.id(), .name = "sees", .value = true}).applied);
  run(100, [&](int frame) { bounce(guard, frame); });
  EXPECT_THAT(found(), IsEmpty());
  apply({.kind = CommandKind::LiftAll});
  run(30, [&](int frame) { bounce(guard, frame); });
  EXPECT_THAT(found(), ElementsAre("flicker Guard"));
}

const StateSpec limited_states[] = {{.name = "Idle"}, {.name = "Fall", .limit = GameTime::from_seconds(2)}};
const ChartSpec limited{"Player", limited_states};

TEST_F(Findings, StuckPastADeclaredLimit) {
  Probe& player = add("Player", limited, "Idle");
  run(60);
  player.transition("Fall");
  run(145);
  EXPECT_THAT(found(), IsEmpty());
  run(600);
  EXPECT_THAT(messages(), ElementsAre("Player got stuck in Fall at 0.98 s (frame 59): it stayed over 2.50 s, and the "
                                      "limit is 2.00 s."));
  const Occurrence occurrence = analysis().findings().front().machines.front();
  EXPECT_EQ(timeline().event(occurrence.event)->state, s1);
  player.transition("Idle");
  EXPECT_EQ(analysis().findings().front().count, 1U);
}

TEST_F(Findings, ForcedHeldAndPausedTimeIsNotStuck) {
  Probe& forced = add("Forced", limited, "Idle");
  Probe& held = add("Held", limited, "Fall");
  ASSERT_TRUE(force(forced.id(), "Fall").applied);
  ASSERT_TRUE(hold(held.id(), "Fall").applied);
  run(600);
  add("Paused", limited, "Fall");
  apply({.kind = CommandKind::Pause});
  run(600);
  apply({.kind = CommandKind::Resume});
  apply({.kind = CommandKind::Release, .machine = held.id()});
  run(120);
  EXPECT_THAT(found(), IsEmpty());
  run(60);
  EXPECT_THAT(found(), ::testing::UnorderedElementsAre("stuck Held", "stuck Paused"));
}

TEST_F(Findings, StuckFarLongerThanTheOthersStay) {
  add_guards(200);
  go_on_rounds(240, 200);
  go_on_rounds(120 - static_cast<int>(tick % 120) + 1, 200);
  ASSERT_EQ(state(probes[0].id()), "Search");
  go_on_rounds(300, 200, 1);
  EXPECT_THAT(messages(),
              ElementsAre(HasSubstr("Guard 1 got stuck in Search at 5.98 s (frame 359): it stayed over 3.00 s, "
                                    "and the others leave within 0.50 s.")));
}

TEST_F(Findings, NoOneIsStuckWhereManyStayLong) {
  add_guards(200);
  go_on_rounds(240, 200);
  go_on_rounds(900, 200, 150);
  EXPECT_THAT(messages(), IsEmpty());
}

TEST_F(Findings, ARestingStateAndALoneMachineAreNeverStuck) {
  const StateSpec states[] = {{.name = "Patrol", .resting = true}, {.name = "Search"}};
  for (int number = 0; number < 100; ++number) add("Guard", {"Guard", states}, "Patrol");
  Probe& player = add("Player");
  run(600, [&](int frame) {
    if (frame % 10 == 0) bounce(player, frame / 10);
    for (std::size_t index = 1; index < 100 && frame % 30 == 0; ++index) probes[index].transition(1 - frame / 30 % 2);
  });
  go_on_rounds(1'200, 100, 1);
  EXPECT_THAT(messages(), IsEmpty());
}

TEST_F(Findings, RandomStaysRaiseNoAlarm) {
  add_guards(300);
  std::mt19937 random(7);
  std::vector<int> changes(probes.size());
  std::vector<int> waits(probes.size());
  run(3'600, [&](int) {
    for (std::size_t index = 0; index < probes.size(); ++index) {
      if (++waits[index] < 6 || random() % 90 != 0) continue;
      waits[index] = 0;
      bounce(probes[index], changes[index]++);
    }
  });
  analysis().settle();
  EXPECT_THAT(messages(), IsEmpty());
}

TEST_F(Findings, TransientNeedsRepeats) {
  Probe& guard = add("Guard");
  const auto pass_through = [&](int frame) {
    if (frame % 10 != 9) return;
    guard.transition("Search");
    guard.transition("Patrol");
  };
  run(40, pass_through);
  EXPECT_THAT(found(), IsEmpty());
  run(10, pass_through);
  EXPECT_THAT(messages(),
              ElementsAre("Guard entered and left Search within one step at 0.81 s (frame 49), 5 visits in a row."));
}

TEST_F(Findings, AStateThatMostlyLastsIsNotTransient) {
  Probe& guard = add("Guard");
  run(1'200, [&](int frame) {
    if (frame % 20 == 0) guard.transition("Search");
    if (frame % 40 == 0 || frame % 40 == 30) guard.transition("Patrol");
  });
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Findings, AKindThatAlwaysPassesThroughAStateIsTransient) {
  add_guards(6);
  run(7, [&](int frame) {
    if (frame == 0) return;
    probes[static_cast<std::size_t>(frame) - 1].transition("Search");
    probes[static_cast<std::size_t>(frame) - 1].transition("Chase");
  });
  EXPECT_THAT(messages(), ElementsAre(HasSubstr("as its kind did on 5 of 5 visits")));
}

TEST_F(Findings, CatchingUpOnFixedStepsRaisesNothing) {
  Probe& guard = add("Guard");
  int steps = 0;
  run(300, [&](int frame) {
    for (int step = 0; step < (frame % 3 == 0 ? 0 : frame % 3 == 1 ? 1 : 5); ++step, ++steps) {
      live.step(0.02);
      if (steps % 12 == 2) guard.transition("Search");
      if (steps % 12 == 3) guard.transition("Patrol");
    }
  });
  EXPECT_THAT(found(), IsEmpty());
  EXPECT_NEAR(coverage(guard).states[2].seconds, 0.02 * 50, 1e-4);
}

TEST_F(Findings, TriggersSentWhilePausedRaiseNothing) {
  Probe& guard = add("Guard");
  guard.on_send([&](std::string_view state) { guard.transition(state); });
  run(10);
  apply({.kind = CommandKind::Pause});
  for (int turn = 0; turn < 40; ++turn) ASSERT_TRUE(send(guard.id(), turn % 2 == 0 ? "Chase" : "Patrol").applied);
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Findings, WithoutFramesThereIsNoTimeToJudgeBy) {
  Probe& guard = add("Guard");
  for (int change = 0; change < 100; ++change) bounce(guard, change);
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Findings, UnhandledInAClosedChartShowsAtOnce) {
  const StateSpec states[] = {{.name = "NoCoin", .initial = true}, {.name = "HasCoin"}};
  const EdgeSpec edges[] = {{s0, s1, EdgeKind::Trigger, "coin"}, {s1, s0, EdgeKind::Trigger, "button"}};
  Probe& vending = add("Vending", {"Vending", states, edges, {}, true}, "NoCoin");
  run(30, [&](int) {
    vending.trigger("button", Outcome::Unhandled);
    vending.trigger("TriggerStay", "Wall", Outcome::Unhandled);
  });
  EXPECT_THAT(found(), IsEmpty());
  vending.trigger("kick", Outcome::Unhandled);
  EXPECT_THAT(messages(),
              ElementsAre("Vending was sent \"kick\" at 0.48 s (frame 29), which no state of Vending handles."));
}

TEST_F(Findings, UnhandledInAnOpenChartNeedsEvidenceAndIsWithdrawnOnceHandled) {
  Probe& guard = add("Guard");
  run(9, [&](int) { guard.trigger("jump", Outcome::Unhandled); });
  EXPECT_THAT(found(), IsEmpty());
  guard.trigger("jump", Outcome::Unhandled);
  EXPECT_THAT(messages(), ElementsAre(HasSubstr("which no state of Guard has handled in 10 sends.")));
  guard.transition("jump", "Chase");
  EXPECT_THAT(found(), IsEmpty());

  run(3, [&](int frame) {
    guard.transition(frame);
    guard.trigger("jmup", Outcome::Unhandled);
  });
  EXPECT_THAT(found(), ElementsAre("unhandled Guard")) << "every state has let it pass";
}

TEST_F(Findings, UnbalancedEitherWay) {
  add("Forgetful").enter("Chase", Site::at("ai.cpp", 12));
  add("Eager").exit("Search", Site::at("ai.cpp", 40));
  EXPECT_THAT(messages(),
              ElementsAre("Forgetful entered Chase at 0.00 s (frame 0) with no Exit from Patrol, in ai.cpp:12.",
                          "Eager left Search at 0.00 s (frame 0) with no Enter before it, in ai.cpp:40."));
}

TEST_F(Findings, AStackAndARecordedGapAreNotUnbalanced) {
  Probe& menu = add("Menu");
  menu.push("Chase");
  menu.push("Patrol");
  menu.pop();
  Probe& guard = add("Guard");
  frame();
  live.set_recording(false);
  guard.transition("Chase");
  live.set_recording(true);
  frame();
  guard.transition("Search");
  EXPECT_GT(timeline().totals().lost, 0U);
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Findings, AHoleInAFileIsNeitherUnbalancedNorStuck) {
  Probe& player = add("Player", limited, "Fall");
  run(30);
  const Seq hole = Seq{raw(timeline().last_seq()) + 1};
  player.transition("Idle");
  run(600);
  player.exit("Idle");

  struct Damage : Sink {
    Timeline reader{0};
    Seq hole{};
    void consume(const Batch& batch) override {
      const std::string data = encode(GapData{2, {}});
      std::vector<Event> events;
      for (const Event& event : batch.events) {
        if (event.seq == hole) events.push_back({.seq = hole, .at = event.at, .kind = EventKind::Gap, .data = data});
        if (raw(event.seq) - raw(hole) > 1) events.push_back(event);
      }
      reader.consume({batch.definitions, events, batch.now, true});
    }
  } damage;
  damage.hole = hole;
  ASSERT_TRUE(Replay(timeline()).advance(damage));
  damage.reader.analysis().settle();
  EXPECT_EQ(damage.reader.totals().lost, 2U);
  EXPECT_THAT(damage.reader.analysis().findings(), IsEmpty());
}

TEST_F(Findings, UnreachableStatesComeFromTheChartAlone) {
  const StateSpec states[] = {{.name = "Idle", .initial = true},
                              {.name = "Alert"},
                              {"Look", s1, StateKind::Basic, true},
                              {"Shout", s1},
                              {.name = "Secret"},
                              {"Inner", s4, StateKind::Basic, true},
                              {.name = "Dead"}};
  const EdgeSpec edges[] = {{s0, s3, EdgeKind::Trigger, "seen"},
                            {StateId::None, StateId{6}, EdgeKind::Trigger, "die"},
                            {s4, s2, EdgeKind::Trigger, "peek"}};
  add("Open", {"Open", states, edges}, "Idle");
  EXPECT_THAT(found(), IsEmpty()) << "an open chart may have edges that it does not declare";
  add("Guard", {"Guard", states, edges, {}, true}, "Idle");
  EXPECT_THAT(messages(),
              ElementsAre("Guard can never enter Alert/Look: no transition leads there from the initial state.",
                          "Guard can never enter Secret: no transition leads there from the initial state."));
}

TEST_F(Findings, OtherRegionsAndHistoryAreReachable) {
  const StateSpec states[] = {{.name = "Off", .initial = true},
                              {"On", StateId::None, StateKind::Parallel},
                              {"Left", s1},
                              {"Right", s1},
                              {"L1", s2, StateKind::Basic, true},
                              {"R1", s3, StateKind::Basic, true},
                              {"Last", s2, StateKind::ShallowHistory}};
  const EdgeSpec edges[] = {{s0, StateId{6}, EdgeKind::Trigger, "on"}};
  add("Lamp", {"Lamp", states, edges, {}, true}, "Off");
  EXPECT_THAT(messages(), IsEmpty());
}

TEST_F(Findings, ShadowedEdgesComeFromTheChartAlone) {
  const StateSpec states[] = {{.name = "A", .initial = true}, {.name = "B"}, {.name = "C"}};
  const auto second = [](double count) { return GameTime::from_seconds(count); };
  const EdgeSpec edges[] = {
      {s0, s1, EdgeKind::Trigger, "go", "ready"},         {s0, s2, EdgeKind::Trigger, "go"},
      {s0, s1, EdgeKind::Trigger, "go", "late"},          {s1, s0, EdgeKind::Condition, "near", "near"},
      {s1, s2, EdgeKind::Condition, "far", "far"},        {s1, s2, EdgeKind::Condition, "near", "near"},
      {s2, s0, EdgeKind::Timeout, "wait", {}, second(2)}, {s2, s1, EdgeKind::Timeout, "long wait", {}, second(3)},
      {StateId::None, s0, EdgeKind::Trigger, "swap"},     {StateId::None, s1, EdgeKind::Trigger, "swap"}};
  add("Thing", {"Thing", states, edges, {}, true}, "A");
  EXPECT_THAT(messages(), ElementsAre("Thing can never take A -> B on \"go\": the earlier A -> C always wins.",
                                      "Thing can never take B -> C on \"near\": the earlier B -> A always wins.",
                                      "Thing can never take C -> B on \"long wait\": the earlier C -> A always wins."));
}

TEST_F(Findings, SilencesHideByStateChartOrKindAndCanBeLifted) {
  Probe& guard = add("Guard");
  add("Player", limited, "Fall");
  run(200, [&](int frame) { bounce(guard, frame); });
  analysis().set_silences({{.subject = "Chase"}});
  EXPECT_THAT(found(), ElementsAre("stuck Player"));
  analysis().set_silences({{.chart = "Player"}, {.kind = FindingKind::Flicker, .subject = "Search"}});
  EXPECT_THAT(found(), ElementsAre("flicker Guard"));
  analysis().set_silences({{.kind = FindingKind::Unbalanced}});
  guard.exit("Search");
  EXPECT_THAT(found(), ElementsAre("flicker Guard", "stuck Player"));
  EXPECT_THAT(analysis().silenced_findings(), SizeIs(1));
}

TEST_F(Findings, NewThresholdsJudgeTheHeldHistoryAgain) {
  Probe& guard = add("Guard");
  run(100, [&](int frame) {
    if (frame % 6 == 0) bounce(guard, frame / 6);
  });
  EXPECT_THAT(found(), IsEmpty());
  analysis().set_thresholds({.flicker_changes = 8});
  int slices = 1;
  while (!analysis().review(10)) ++slices;
  EXPECT_GT(slices, 1);
  EXPECT_THAT(found(), ElementsAre("flicker Guard"));
  analysis().set_thresholds({});
  EXPECT_TRUE(analysis().review());
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Findings, SenselessThresholdsAreClamped) {
  analysis().set_thresholds({0, GameTime{-5}, std::nan(""), GameTime{INT64_MAX}, 0, 0});
  EXPECT_EQ(analysis().thresholds().flicker_changes, 4U);
  EXPECT_EQ(analysis().thresholds().stuck_factor, 1);
  EXPECT_EQ(analysis().thresholds().transient_visits, 1U);
}

TEST_F(Findings, MessagesAreShortPrintableLinesWhateverTheNames) {
  for (const std::string& name : awkward_names()) add(name).exit(name + "!");
  ASSERT_THAT(messages(), SizeIs(awkward_names().size()));
  for (const std::string& message : messages()) {
    EXPECT_LT(message.size(), 400U);
    EXPECT_EQ(message, printable(message));
  }
}

TEST_F(Findings, AFloodOfDistinctFaultsIsBounded) {
  Probe& guard = add("Guard");
  for (int number = 0; number < 600; ++number) guard.exit("State " + std::to_string(number));
  EXPECT_THAT(analysis().findings(), SizeIs(256));
  EXPECT_TRUE(analysis().overflowed());
}

TEST(FindingsUnderABudget, AStuckMachineIsFoundInASavedRunWhoseOtherHistoryWasEvicted) {
  Game game(1U << 20U);
  Probe player("Player", limited);
  player.enter("Fall");
  Probe noisy("Noisy", {"A"});
  game.run(600, [&](int frame) {
    for (int note = 0; note < 100; ++note) noisy.watch("value", frame * 100 + note);
  });
  ASSERT_GT(game.timeline().totals().evicted, 0U);
  Timeline reader{0};
  for (Replay replay(game.timeline()); !replay.advance(reader);) continue;
  reader.analysis().settle();
  ASSERT_THAT(reader.analysis().findings(), SizeIs(1));
  EXPECT_EQ(reader.analysis().findings()[0].machines[0].message, game.messages().at(0));
}

}  // namespace
}  // namespace statelens::testing
