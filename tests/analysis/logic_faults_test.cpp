#include "analysis/findings.hpp"
#include "model/encode.hpp"
#include "timeline/replay.hpp"

namespace statelens::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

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

}  // namespace
}  // namespace statelens::testing
