// Recording is switched on and off at random, also in the middle of a transition.
#include <array>
#include <random>

#include "machine/rig.hpp"
#include "support/auditor.hpp"

namespace statelens::testing {
namespace {

constexpr unsigned state_count = 4;

class Switching : public Rig, public ::testing::WithParamInterface<unsigned> {
 protected:
  Switching() { world.live.add_observer(auditor); }

  unsigned below(unsigned bound) { return static_cast<unsigned>(random() % bound); }
  static std::string name(unsigned state) { return std::string(1, static_cast<char>('A' + state)); }
  void maybe_switch() {
    if (below(12) == 0) world.live.set_recording(below(2) == 0);
  }
  auto act(const std::string& word) {
    return [this, tell = say(word)] {
      tell();
      maybe_switch();
    };
  }

  std::mt19937 random{GetParam()};
  Auditor auditor;
};
INSTANTIATE_TEST_SUITE_P(Seeds, Switching, ::testing::Range(1U, 4U));

TEST_P(Switching, AFlatChartActsTheSameAndEachEventIsRecordedOrCounted) {
  for (unsigned state = 0; state < state_count; ++state) {
    auto built = chart.state(name(state)).on_enter(act("+" + name(state))).on_exit(act("-" + name(state)));
    built.on("next", name((state + 1) % state_count));
    built.on("leap", name((state + 2) % state_count)).action(act("!"));
  }
  start();

  std::uint64_t events = 2;
  unsigned state = 0;
  for (int step = 0; step < 2'000; ++step) {
    const unsigned stride = below(3);
    const unsigned from = std::exchange(state, (state + stride) % state_count);
    machine->send(std::array{"stray", "next", "leap"}.at(stride));
    events += stride == 0 ? 1 : 3;
    ASSERT_EQ(heard(), stride == 0 ? "" : "-" + name(from) + (stride == 2 ? " ! +" : " +") + name(state));
    maybe_switch();
    if (below(10) != 0) continue;
    world.live.set_recording(true);
    ASSERT_EQ(world.state(machine->id()), name(state)) << step;
    ASSERT_EQ(auditor.accounted, events) << step;
  }
  EXPECT_EQ(auditor.faults, 0);
  EXPECT_GT(world.timeline().totals().lost, 100);
  world.live.remove_observer(auditor);
}

TEST_P(Switching, SoIsEachOfAProbes) {
  Probe probe{"Hooked", {"A", "B", "C", "D"}};
  probe.enter(0);
  std::uint64_t events = 2;
  unsigned state = 0;
  for (int step = 0; step < 2'000; ++step) {
    const unsigned size = 1 + below(3);
    if (size != 1) state = below(state_count);
    if (size == 1) probe.trigger("stay", Outcome::Handled);
    if (size == 2) probe.transition(state);
    if (size == 3) probe.transition("go", state);
    events += size;
    maybe_switch();
    if (below(10) != 0) continue;
    world.live.set_recording(true);
    ASSERT_EQ(world.state(probe.id()), name(state)) << step;
    ASSERT_EQ(auditor.accounted, events) << step;
  }
  EXPECT_EQ(auditor.faults, 0);
  EXPECT_GT(world.timeline().totals().lost, 100);
  world.live.remove_observer(auditor);
}

}  // namespace
}  // namespace statelens::testing
