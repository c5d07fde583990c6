// Machines whose callbacks throw, or that are moved, stopped or destroyed at awkward moments.
#include <functional>
#include <stdexcept>
#include <thread>

#include "machine/rig.hpp"

namespace statelens::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Runs `mischief` in one kind of callback, of a flat chart or of a nested one.
class Callbacks : public Rig, public ::testing::WithParamInterface<std::tuple<std::string, bool>> {
 protected:
  Callbacks() {
    const auto at = [this](const char* here) {
      return [this, here] {
        if (mischief && where == here) std::exchange(mischief, nullptr)();
        return true;
      };
    };
    auto a = chart.state("A").on_exit(at("exit")).on_update(at("update")).on_update([] {});
    a.on("go", "B").action(at("action"));
    a.on("guarded", "B").guard("guard", at("guard"));
    auto b = chart.state("B").on_enter(at("entry")).on_enter([] {});
    chart.state("C");
    chart.from_any().on("surprise", "C");
    if (std::get<1>(GetParam())) {
      a.initial("A1").state("A1");
      b.parallel().states({"B1", "B2"});
    }
    start();
    chart = ChartBuilder<>{"Gone"};
  }

  void provoke() {
    if (where == "update") {
      machine->update(1);
    } else {
      machine->send(where == "guard" ? "guarded" : "go");
    }
  }
  void expect_balance() {
    const std::vector<Event> events = world.events();
    EXPECT_EQ(count(events, EventKind::Enter), count(events, EventKind::Exit));
    EXPECT_FALSE(mischief);
  }

  std::string where = std::get<0>(GetParam());
  std::function<void()> mischief;
};

INSTANTIATE_TEST_SUITE_P(Each, Callbacks,
                         ::testing::Combine(::testing::Values("guard", "exit", "action", "entry", "update"),
                                            ::testing::Bool()));

TEST_P(Callbacks, MayThrow) {
  mischief = [&] {
    machine->send("surprise");
    throw std::runtime_error("broken");
  };
  EXPECT_THROW(provoke(), std::runtime_error);
  EXPECT_EQ(current_cause(), Cause::None);
  EXPECT_THAT(world.new_lines(), AllOf(Contains(AllOf(HasSubstr("an exception left"), HasSubstr(where))),
                                       Contains(HasSubstr("trigger \"surprise\" was dropped"))));
  const bool cut_short = where != "guard" && where != "update";
  EXPECT_EQ(machine->send("nothing"), cut_short ? Delivery::Failed : Delivery::Unhandled);
  machine->reset();
  EXPECT_TRUE(machine->is_in("A"));
  EXPECT_EQ(machine->send("go"), Delivery::Taken);
  EXPECT_TRUE(machine->is_in("B"));
  machine->stop();
  expect_balance();
}

TEST_P(Callbacks, MayDestroyTheirMachineAndItsChart) {
  mischief = [&] {
    machine->send("surprise");
    machine.reset();
  };
  provoke();
  expect_balance();
}

TEST_P(Callbacks, MayStopTheirMachine) {
  mischief = [&] {
    machine->stop();
    machine->send("surprise");
  };
  provoke();
  EXPECT_FALSE(machine->running());
  EXPECT_THAT(errors, IsEmpty());
  expect_balance();
}

TEST_P(Callbacks, MayMoveTheirMachine) {
  const MachineId id = machine->id();
  mischief = [&] {
    machine->send("surprise");
    machine = std::make_unique<Machine<>>(std::move(*machine));
  };
  provoke();
  EXPECT_EQ(machine->id(), id);
  EXPECT_EQ(state(), "C");
  machine.reset();
  expect_balance();
}

struct Owner;

struct Counting : State<Owner> {
  void enter() override;
  void trigger_enter(const Contact& other) override {
    if (const int* weight = other.payload<int>()) entries += *weight;
  }
  int entries = 0;
};

struct Owner {
  explicit Owner(const Chart<Owner>& chart) : machine(chart, *this) { machine.start(); }
  int entries = 0;
  Machine<Owner> machine;
};

void Counting::enter() { subject().entries = ++entries; }

Chart<Owner> owner_chart() {
  ChartBuilder<Owner> chart{"Owner"};
  chart.initial("A");
  chart.state("A").on("go", state_of<Counting>());
  chart.state<Counting>().on("go", "A");
  return chart.build();
}

TEST(Owners, AForceReachesAnOwnerThatHasMoved) {
  World world;
  std::vector<Owner> owners;
  owners.emplace_back(owner_chart());
  const MachineId erased = owners[0].machine.id();
  const MachineId kept = owners.emplace_back(owner_chart()).machine.id();
  for (int i = 0; i < 20; ++i) owners.emplace_back(owner_chart());
  owners.erase(owners.begin());
  std::swap(owners[0], owners[5]);

  EXPECT_EQ(owners[5].machine.id(), kept);
  ASSERT_TRUE(world.force(kept, "Counting").applied);
  EXPECT_EQ(owners[5].entries, 1);
  EXPECT_EQ(owners[0].entries, 0);
  EXPECT_EQ(world.events(erased).back().kind, EventKind::Destroy);
}

TEST(Owners, AMachineAssignedIntoItsSubjectFollowsIt) {
  World world;
  Owner first{owner_chart()};
  first.machine = Machine<Owner>{owner_chart(), first};
  const Owner second = std::move(first);
  EXPECT_EQ(&second.machine.subject(), &second);
}

TEST(Owners, HaveStateObjectsOfTheirOwn) {
  World world;
  const Chart<Owner> chart = owner_chart();
  Owner one{chart};
  Owner two{chart};
  one.machine.switch_to<Counting>();
  one.machine.switch_to(*one.machine.object<Counting>());
  EXPECT_EQ(one.machine.trigger_enter({"crate", 10}), Delivery::Handled);
  EXPECT_EQ(two.machine.trigger_enter({"crate", 10}), Delivery::Unhandled);
  EXPECT_EQ(one.machine.object<Counting>()->entries, 12);
  EXPECT_EQ(two.machine.object<Counting>()->entries, 0);
  EXPECT_EQ(one.machine.object<Counting>("A"), nullptr);

  two.machine.switch_to(*one.machine.object<Counting>());
  EXPECT_THAT(world.lines(two.machine.id()).back(), HasSubstr("not this machine's"));
  EXPECT_TRUE(two.machine.is_in("A"));
}

TEST(Owners, ShareAChartAcrossThreads) {
  World world;
  const Chart<Owner> chart = owner_chart();
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      const Live::Scope scope{world.live};
      Owner owner{chart};
      for (int i = 0; i < 200; ++i) owner.machine.send("go");
      EXPECT_EQ(owner.entries, 100);
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(count(world.events(), EventKind::Enter), 4U * 201);
}

}  // namespace
}  // namespace statelens::testing
