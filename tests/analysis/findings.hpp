#pragma once

#include <gmock/gmock.h>

#include <deque>

#include "analysis/game.hpp"

namespace statelens::testing {

inline constexpr StateId s0{0};
inline constexpr StateId s1{1};
inline constexpr StateId s2{2};
inline constexpr StateId s3{3};
inline constexpr StateId s4{4};

inline const StateSpec limited_states[] = {{.name = "Idle"}, {.name = "Fall", .limit = GameTime::from_seconds(2)}};
inline const ChartSpec limited{"Player", limited_states};

inline void bounce(Probe& probe, int change) {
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

}  // namespace statelens::testing
