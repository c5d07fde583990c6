// Every event, and its machine's states just after it, with nothing ever evicted.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "statelens/timeline/timeline.hpp"

namespace statelens::testing {

class Truth final : public Observer {
 public:
  struct Fact {
    Event event;
    std::string data;
    std::vector<std::pair<StateId, Seq>> states;
  };

  void observe(const Event& event, const MachineInfo* /*machine*/) override {
    if (is_hidden(event.kind)) return;
    auto& states = states_[event.machine];
    if (event.kind == EventKind::Enter || event.kind == EventKind::Exit) {
      std::erase_if(states, [&](const auto& each) { return each.first == event.state; });
    }
    if (event.kind == EventKind::Enter) states.emplace_back(event.state, event.seq);
    facts_[event.seq] = {event, std::string(event.data), states};
  }

  /// All that `timeline` shows is true, and its indexes agree with each other. Returns how many events it holds.
  std::uint64_t check(const Timeline& timeline) const {
    std::map<MachineId, std::size_t> listed;
    std::uint64_t held = 0;
    for (auto event = timeline.next(Seq::None); event && !::testing::Test::HasFailure();
         event = timeline.next(event->seq)) {
      ++held;
      if (event->kind == EventKind::Gap) continue;
      const Fact& fact = facts_.at(event->seq);
      Event expected = fact.event;
      expected.data = fact.data;
      expected.isolated = event->isolated;
      EXPECT_EQ(*event, expected) << raw(event->seq);
      EXPECT_EQ(timeline.previous(static_cast<Seq>(raw(event->seq) + 1))->seq, event->seq);
      const std::size_t count = timeline.count(event->machine, event->seq);
      if (!event->isolated) {
        EXPECT_EQ(count, ++listed[event->machine]) << raw(event->seq);
      }
      listed[event->machine] = count;

      std::vector<std::pair<StateId, Seq>> states;
      for (const ActiveState& each : timeline.active_after(event->machine, event->seq))
        states.emplace_back(each.state, each.entered);
      if (!event->isolated && (event->kind == EventKind::Enter || event->kind == EventKind::Exit)) {
        EXPECT_EQ(states, fact.states) << raw(event->seq);
      }
    }
    return held;
  }

 private:
  std::map<Seq, Fact> facts_;
  std::map<MachineId, std::vector<std::pair<StateId, Seq>>> states_;
};

}  // namespace statelens::testing
