#include <gmock/gmock.h>

#include <optional>
#include <stdexcept>

#include "live/clients.hpp"
#include "statelens/model/limits.hpp"
#include "statelens/statelens.hpp"
#include "support/world.hpp"

namespace statelens {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::World;

enum class Move { Idle, Run, Jump };

struct Player {
  Player() {
    probe.on_force(this, &Player::change);
    probe.on_send(this, &Player::handle);
    probe.enter(move);
  }
  void change(Move to) {
    if (!probe.allows(to)) return;
    move = to;
    probe.transition(to);
    if (to == Move::Jump && bounces) change(Move::Idle);
  }
  void handle(const std::string& trigger) { probe.trigger(trigger, Outcome::Handled); }

  Move move = Move::Idle;
  bool bounces = false;
  Probe probe{"Player", states_of<Move>()};
};

class Commands : public ::testing::Test {
 protected:
  Commands() { world.new_lines(); }
  Reply edit(std::string name, Value value) {
    return world.apply({.kind = CommandKind::Edit, .machine = id, .name = std::move(name), .value = std::move(value)});
  }
  Reply override_guard(Value result) {
    return world.apply({.kind = CommandKind::Override, .machine = id, .name = "grounded", .value = std::move(result)});
  }

  World world;
  Player player;
  MachineId id = player.probe.id();
};

TEST_F(Commands, AForceWaitsForTheSafePointAndIsMarked) {
  world.frame();
  world.live.submit({.kind = CommandKind::Force, .machine = id, .state = StateId{1}});
  EXPECT_THAT(world.new_lines(), IsEmpty());
  world.frame();
  EXPECT_EQ(player.move, Move::Run);
  EXPECT_THAT(world.new_lines(), ElementsAre("Command force Run", "Exit Idle (forced)", "Enter Run (forced)"));
  const Event enter = world.events().back();
  EXPECT_EQ(enter.at.frame, Frame{1});
  EXPECT_EQ(world.timeline().event(enter.cause)->kind, EventKind::Command);
}

TEST_F(Commands, WhatTheGameDoesNextIsNotForced) {
  player.bounces = true;
  EXPECT_TRUE(world.force(id, "Jump").applied);
  EXPECT_THAT(world.new_lines(), ElementsAre("Command force Jump", "Exit Idle (forced)", "Enter Jump (forced)",
                                             "Exit Jump", "Enter Idle"));
}

TEST_F(Commands, AHoldKeepsTheStateUntilItIsReleased) {
  player.bounces = true;
  EXPECT_TRUE(world.hold(id, "Jump").applied);
  EXPECT_EQ(player.move, Move::Jump);
  EXPECT_THAT(world.live.controls().holds, ElementsAre(Controls::Hold{id, StateId{2}}));
  EXPECT_TRUE(world.apply({.kind = CommandKind::Release, .machine = id}).applied);
  player.change(Move::Run);
  EXPECT_THAT(world.new_lines(),
              ElementsAre("Command hold Jump", "Exit Idle (forced)", "Enter Jump (forced)",
                          "Trigger request to Idle: held", "Command release", "Exit Jump", "Enter Run"));
}

TEST_F(Commands, ForcingAHeldMachineMovesItAndEndsTheHold) {
  world.hold(id, "Run");
  EXPECT_TRUE(world.force(id, "Jump").applied);
  EXPECT_EQ(player.move, Move::Jump);
  EXPECT_THAT(world.live.controls().holds, IsEmpty());
}

TEST_F(Commands, AHoldThatTheMachineIgnoresIsDroppedWithAWarning) {
  world.hold(id, "Idle");
  player.probe.transition(Move::Run);
  world.frame();
  EXPECT_THAT(world.live.controls().holds, IsEmpty());
  EXPECT_THAT(world.live.status().warnings, Contains(HasSubstr("allows()")));
}

TEST_F(Commands, ATrackedEnumIsWrittenAndHeldOrHandedToItsCallback) {
  Tracked<Move> move{"Tracked", Move::Idle};
  world.hold(move.id(), "Run");
  move = Move::Jump;
  EXPECT_EQ(move, Move::Run);

  int calls = 0;
  move.on_force([&](Move to) {
    ++calls;
    move = to;
  });
  EXPECT_TRUE(world.force(move.id(), "Jump").applied);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(move, Move::Jump);
}

TEST_F(Commands, AScriptedMachineIsForcedByName) {
  Probe script{"Script"};
  script.on_force([&](std::string_view name) { script.transition(name); });
  script.transition("Wander");
  script.transition("Sleep");
  EXPECT_TRUE(world.force(script.id(), "Wander").applied);
  EXPECT_EQ(world.state(script.id()), "Wander");
}

TEST_F(Commands, EachRefusalSaysWhy) {
  Probe plain{"Plain", {"A", "B"}};
  EXPECT_THAT(world.force(plain.id(), "B").message, HasSubstr("\"Plain\" cannot be forced: give it a callback"));
  EXPECT_THAT(world.send(plain.id(), "go").message, HasSubstr("on_send"));
  plain.on_force([](int) {});
  EXPECT_THAT(world.force(plain.id(), "B").message, HasSubstr("recorded no Enter"));
  EXPECT_THAT(world.force(id, "Swim").message, HasSubstr("has no state"));
  EXPECT_THAT(world.apply({.kind = CommandKind::Release, .machine = id}).message, HasSubstr("is not held"));
  EXPECT_THAT(override_guard(true).message, HasSubstr("has no guard named \"grounded\""));
  EXPECT_THAT(edit("speed", 1.0).message, HasSubstr("has no tunable named \"speed\""));
}

TEST_F(Commands, OneForAMachineThatHasGoneIsRefusedAndItsHoldGoes) {
  std::optional<Player> other(std::in_place);
  const MachineId gone = other->probe.id();
  world.hold(gone, "Run");
  Reply reply{true};
  world.live.submit({.kind = CommandKind::Force, .machine = gone, .state = StateId{0}},
                    [&](const Reply& r) { reply = r; });
  other.reset();
  world.frame();
  EXPECT_FALSE(reply.applied);
  EXPECT_THAT(reply.message, HasSubstr("destroyed"));
  EXPECT_THAT(world.live.controls().holds, IsEmpty());
}

TEST_F(Commands, ACallbackMayDestroyItsMachine) {
  auto doomed = std::make_unique<Probe>("Doomed", states_of<Move>());
  doomed->on_force([&doomed](Move) { doomed.reset(); });
  EXPECT_TRUE(world.force(doomed->id(), "Run").applied);
  EXPECT_EQ(doomed, nullptr);
}

TEST_F(Commands, AnExceptionReachesTheGameAndTheQueueGoesOn) {
  Probe thrower{"Thrower", {"A"}};
  thrower.on_force([](int) { throw std::runtime_error("no"); });
  Reply reply{true};
  world.live.submit({.kind = CommandKind::Force, .machine = thrower.id(), .state = StateId{0}},
                    [&](const Reply& r) { reply = r; });
  world.live.submit({.kind = CommandKind::Force, .machine = id, .state = StateId{1}});
  EXPECT_THROW(world.frame(), std::runtime_error);
  thrower.enter(0);
  world.frame();
  EXPECT_THAT(reply.message, HasSubstr("threw"));
  EXPECT_EQ(player.move, Move::Run);
  EXPECT_EQ(world.lines(thrower.id()).back(), "Enter A");
}

TEST_F(Commands, TriggersSentWhilePausedRunInOrder) {
  world.apply({.kind = CommandKind::Pause});
  for (const char* name : {"a", "b", "c"}) world.live.submit({.kind = CommandKind::Send, .machine = id, .name = name});
  EXPECT_FALSE(world.frame());
  EXPECT_THAT(world.new_lines(), ElementsAre("Command send a", "Trigger a: handled", "Command send b",
                                             "Trigger b: handled", "Command send c", "Trigger c: handled"));
}

TEST_F(Commands, AnOverrideChangesOneGuardOfOneInstance) {
  Player other;
  EXPECT_FALSE(player.probe.check("grounded", false));
  EXPECT_TRUE(override_guard(true).applied);
  EXPECT_TRUE(player.probe.check("grounded", false));
  EXPECT_FALSE(player.probe.check("wet", false));
  EXPECT_FALSE(other.probe.check("grounded", false));
  world.apply({.kind = CommandKind::LiftAll});
  EXPECT_FALSE(player.probe.check("grounded", false));
  EXPECT_THAT(world.lines(id),
              ElementsAre("Enter Idle", "Command override grounded = true", "Command lift the override of grounded"));
}

TEST_F(Commands, ATunableTakesOnlyWhatItCanHold) {
  std::uint8_t lives = 3;
  float colour[3] = {1, 1, 1};
  std::string title = "a";
  player.probe.tune("lives", &lives);
  player.probe.tune("colour", &colour, Look::Colour);
  player.probe.tune("title", &title);

  EXPECT_TRUE(edit("lives", 9.0).applied);
  EXPECT_TRUE(edit("colour", Vector{{0, 0.5F, 0}, 3}).applied);
  EXPECT_TRUE(edit("title", std::string("b")).applied);
  EXPECT_THAT(edit("lives", std::int64_t{300}).message, HasSubstr("range"));
  EXPECT_THAT(edit("lives", 1.5).message, HasSubstr("whole number"));
  EXPECT_THAT(edit("lives", true).message, HasSubstr("a number"));
  EXPECT_THAT(edit("colour", Vector{{0, 0}, 2}).message, HasSubstr("size"));
  EXPECT_EQ(lives, 9);
  EXPECT_EQ(colour[1], 0.5F);
  EXPECT_EQ(title, "b");

  lives = 1;
  world.frame();
  const Reading reading = world.timeline().values_after(id).at(0);
  EXPECT_EQ(reading.value, Value(std::int64_t{1}));
  EXPECT_TRUE(reading.tunable);
}

TEST_F(Commands, WhatAClientSetGoesWhenItDoes) {
  const ClientId viewer{7};
  Player mine;
  world.hold(mine.probe.id(), "Run");
  static_cast<void>(player.probe.check("grounded", false));
  detail::Clients::submit(world.live, viewer, {.kind = CommandKind::Hold, .machine = id, .state = StateId{1}});
  detail::Clients::submit(world.live, viewer,
                          {.kind = CommandKind::Override, .machine = id, .name = "grounded", .value = true});
  detail::Clients::submit(world.live, viewer, {.kind = CommandKind::AddBreakpoint});
  detail::Clients::submit(world.live, viewer, {.kind = CommandKind::Pause});
  EXPECT_FALSE(world.frame());
  detail::Clients::submit(world.live, viewer, {.kind = CommandKind::Hold, .machine = id, .state = StateId{2}});
  detail::Clients::dismiss(world.live, viewer);
  EXPECT_TRUE(world.frame());
  const Controls& controls = world.live.controls();
  EXPECT_THAT(controls.holds, ElementsAre(Controls::Hold{mine.probe.id(), StateId{1}}));
  EXPECT_THAT(controls.overrides, IsEmpty());
  EXPECT_THAT(controls.breakpoints, IsEmpty());
}

TEST_F(Commands, WithoutFramesTheSessionSaysWhatIsMissingAndItsQueueIsBounded) {
  EXPECT_THAT(world.live.status().read_only, HasSubstr("frame(dt)"));
  std::vector<std::string> refusals;
  for (std::size_t i = 0; i <= limits::queued_commands; ++i) {
    world.live.submit({.kind = CommandKind::Resume}, [&](const Reply& reply) { refusals.push_back(reply.message); });
  }
  EXPECT_THAT(refusals, ElementsAre(HasSubstr("waiting")));
  world.frame();
  EXPECT_EQ(world.live.status().read_only, "");
}

}  // namespace
}  // namespace statelens
