#include "machine/rig.hpp"
#include "statelens/model/catalog.hpp"

namespace statelens::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Definition = Rig;

TEST(Refusal, NamesTheChartAndTheState) {
  struct Case {
    void (*mistake)(ChartBuilder<>& chart, StateBuilder<NoSubject, void> a);
    const char* message;
  };
  static constexpr auto yes = [] { return true; };
  using C = ChartBuilder<>&;
  using S = StateBuilder<NoSubject, void>;
  const Case cases[] = {
      {[](C c, S) { c.initial("X"); }, R"(initial() names an unknown state "X"; the states are A)"},
      {[](C, S a) { a.on("go", "X"); }, R"(transition from "A" names an unknown state "X")"},
      {[](C c, S) { c.table({{"X", "A", "go"}}); }, R"(a table row starts from an unknown state "X")"},
      {[](C c, S) { c.table({{"A", any_state, "go"}}); }, R"(transition from "A" names any_state)"},
      {[](C c, S) { c.state("A"); }, R"(two states are named "A")"},
      {[](C, S a) { a.state("B"); }, R"(state "A" has no initial state)"},
      {[](C, S a) { a.initial("A").state("B"); }, R"(initial() of "A" names "A", which is not one of its own)"},
      {[](C, S a) { a.parallel(); }, R"(state "A" is parallel, and has no regions)"},
      {[](C, S a) { a.parallel().initial("B").state("B"); }, R"(state "A" is parallel, and takes no initial)"},
      {[](C, S a) { a.parallel().state("B").final(); }, R"(state "B" is final, and cannot be a region)"},
      {[](C, S a) { a.final().state("B"); }, R"(state "A" is final, and cannot have states)"},
      {[](C, S a) { a.final().on("go", "A"); }, R"(transition from "A" leaves a final state)"},
      {[](C, S a) { a.history("H"); }, R"(state "A" has a history state, and no states)"},
      {[](C, S a) { a.on("go", "A").local(); }, R"(transition from "A" is local)"},
      {[](C, S a) { a.on("go", "A").reentrant(); }, R"(transition from "A" is reentrant)"},
      {[](C, S a) { a.on_done("A"); }, R"(transition from "A" is on_done)"},
      {[](C, S a) { a.after(-1, "A"); }, R"(transition from "A" has a timeout that is negative)"},
      {[](C, S a) { a.after(1, "A").action([](int) {}); }, R"(transition from "A" takes a payload)"},
      {[](C, S a) { a.when("x", yes, "A").guard("y", yes); }, R"(transition from "A" has two guards)"},
      {[](C, S a) { a.handle("x", yes).action(yes); }, R"(transition from "A" has two actions)"},
      {[](C c, S) { c.from_any().on_enter(yes); }, "from_any() takes only transitions"},
      {[](C, S a) {
         for (int i = 1; i < 70; ++i) a = a.state(std::to_string(i));
       },
       R"(state "64" is nested more than 64)"},
      {[](C, S a) {
         for (int i = 0; i < 512; ++i) a.parallel().state(std::to_string(i));
       },
       R"(state "A" can have more than 512)"},
  };
  for (const Case& each : cases) {
    ChartBuilder<> builder{"Door"};
    builder.initial("A");
    each.mistake(builder, builder.state("A"));
    const Chart<> chart = builder.build();
    EXPECT_FALSE(chart) << each.message;
    EXPECT_THAT(chart.error().message, StartsWith(std::string("chart \"Door\": ") + each.message));
  }
}

TEST_F(Definition, AMachineOfARefusedChartSaysWhyAndDoesNothing) {
  add(chart, "A");
  Machine refused{chart.build()};
  refused.start();
  EXPECT_THAT(errors, ElementsAre(R"(chart "Rig": it has no initial state; call initial() with one, such as "A")"));
  refused.update(1);
  refused.reset();
  refused.request("A");
  refused.stop();
  EXPECT_EQ(refused.send("go"), Delivery::Failed);
  EXPECT_FALSE(refused.restore({{{"A"}}}));
  EXPECT_FALSE(refused.running());
  EXPECT_EQ(refused.state_name(), "");
  EXPECT_EQ(refused.time_in_state(), 0);
  EXPECT_EQ(heard(), "");
}

TEST_F(Definition, AMisuseIsReportedAndChangesNothing) {
  chart.initial("A");
  add(chart, "A").on("go", "B");
  add(chart, "B");
  Machine door{chart.build()};
  EXPECT_EQ(door.send("go"), Delivery::Failed);
  door.start();
  door.start();
  door.request("Nowhere");
  door.request("B");
  EXPECT_EQ(heard(), "+A");
  EXPECT_THAT(errors,
              ElementsAre(R"(chart "Rig": trigger "go" came before start(); start the machine, which enters "A")",
                          HasSubstr(R"(already running, in "A")"),
                          R"(chart "Rig": a request in "A" names an unknown state "Nowhere"; the states are A, B)",
                          HasSubstr("needs allow_requests()")));
  EXPECT_THAT(world.lines().front(), HasSubstr("came before start()"));
  EXPECT_THAT(door.rebind("A", "go", "run").error().message, HasSubstr("needs allow_rebinding()"));
}

TEST(Errors, GoToStandardErrorOnceWithoutAHandler) {
  World world;
  ChartBuilder<> chart{"Door"};
  chart.state("A");
  chart.initial("A");
  Machine door{chart.build()};
  ::testing::internal::CaptureStderr();
  door.update(1);
  door.update(1);
  EXPECT_EQ(::testing::internal::GetCapturedStderr(),
            "statelens: chart \"Door\": an update came before start(); start the machine, which enters \"A\"\n");
}

TEST_F(Definition, ReachesTheDebuggerWithItsEdges) {
  auto a = chart.state("A").initial("A1").limit(3).after(2, "B");
  chart.state("B").resting().when("ready", [] { return false; }, "A");
  a.state("A1");
  start();
  const Timeline& timeline = world.timeline();
  const Schema& schema = *timeline.catalog().chart(timeline.machine(machine->id())->chart);
  EXPECT_TRUE(schema.closed);
  EXPECT_THAT(schema.states, ElementsAre(StateInfo{.name = "A", .initial = true, .limit = GameTime::from_seconds(3)},
                                         StateInfo{.name = "A1", .parent = StateId{0}, .initial = true},
                                         StateInfo{.name = "B", .resting = true}));
  ASSERT_EQ(schema.edges.size(), 2U);
  EXPECT_EQ(schema.edges[0].after, GameTime::from_seconds(2));
  EXPECT_EQ(schema.edges[1].kind, EdgeKind::Condition);
  EXPECT_EQ(timeline.catalog().name(schema.edges[1].guard), "ready");
  EXPECT_THAT(timeline.catalog().site(schema.edges[1].site)->file, HasSubstr("definition_test.cpp"));
}

TEST_F(Definition, TakesAnyTextAsAName) {
  const std::vector<std::string> names = awkward_names();
  chart.state("A");
  for (const std::string& name : names) {
    chart.state(name);
    chart.from_any().on(name, name);
  }
  start();
  for (const std::string& name : names) {
    EXPECT_EQ(machine->send(name), Delivery::Taken);
    EXPECT_EQ(machine->state_name(), name);
  }
}

enum class Far { Near = -3, Unnamed = 123'457 };
enum class Renamed { First = 123'457 };

}  // namespace
}  // namespace statelens::testing

template <>
struct statelens::EnumNames<statelens::testing::Renamed> {
  static constexpr EnumEntry entries[] = {{testing::Renamed::First, "The first"}};
};

namespace statelens::testing {
namespace {

TEST(Enums, NeedANameForEachState) {
  World world;
  ChartBuilder<NoSubject, Far> far{"Far"};
  far.states({Far::Near, Far::Unnamed});
  EXPECT_THAT(far.build().error().message, HasSubstr("123457 has no name; give its enum's names in"));

  ChartBuilder<NoSubject, Renamed> renamed{"Renamed"};
  renamed.state(Renamed::First);
  renamed.initial("The first");
  Machine machine{renamed.build()};
  machine.start();
  EXPECT_EQ(machine.state(), Renamed::First);
  EXPECT_EQ(world.state(machine.id()), "The first");
}

enum class Mix { Polled, Asking, Row };

struct Asking : State<NoSubject, Mix> {
  Next next() override { return Mix::Row; }
};
struct ByType : State<NoSubject, Mix> {
  void enter() override { machine().request("ByName"); }
};

TEST(Styles, MixInOneChart) {
  World world;
  ChartBuilder<NoSubject, Mix> chart{"Mix"};
  chart.initial(Mix::Polled);
  chart.state(Mix::Polled).when("always", [] { return true; }, state_of<Asking>());
  chart.state<Asking>(Mix::Asking);
  chart.states({Mix::Row, "ByName"});
  chart.state<ByType>();
  chart.table({{Mix::Row, state_of<ByType>(), "go"}});
  Machine machine{chart.build()};
  machine.start();
  machine.update(1);
  machine.update(1);
  machine.send("go");
  EXPECT_THAT(world.lines(), ElementsAre("Enter Polled", "Trigger always", "Exit Polled", "Enter Asking",
                                         "Trigger next", "Exit Asking", "Enter Row", "Trigger go", "Exit Row",
                                         "Enter ByType", "Trigger request", "Exit ByType", "Enter ByName"));
}

}  // namespace
}  // namespace statelens::testing
