// A chart whose states are letters, and a subject that writes down what happens to it.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <statelens/machine.hpp>
#include <string>
#include <utility>
#include <vector>

#include "support/world.hpp"

namespace statelens::testing {

inline std::size_t count(const std::vector<Event>& events, EventKind kind) {
  return static_cast<std::size_t>(
      std::count_if(events.begin(), events.end(), [&](const Event& event) { return event.kind == kind; }));
}

class Rig : public ::testing::Test {
 protected:
  using Builder = StateBuilder<NoSubject, void>;

  Rig() {
    chart.on_error([this](const Error& error) { errors.push_back(error.message); });
  }

  auto say(std::string word) {
    return [this, word = std::move(word)] { said += (said.empty() ? "" : " ") + word; };
  }
  auto send(const char* trigger) {
    return [this, trigger] { EXPECT_EQ(machine->send(trigger), Delivery::Queued); };
  }
  /// A state that says `+A` on entry and `-A` on exit.
  template <class Parent>
  Builder add(Parent&& parent, const std::string& name) {
    return parent.state(name).on_enter(say("+" + name)).on_exit(say("-" + name));
  }

  /// Starts in A, and forgets what that said and recorded.
  void start() {
    chart.initial("A");
    const Chart<> built = chart.build();
    ASSERT_TRUE(built) << built.error().message;
    machine = std::make_unique<Machine<>>(built);
    machine->start();
    said.clear();
    world.new_lines();
  }
  std::string heard() { return std::exchange(said, {}); }
  std::string state() { return world.state(machine->id()); }

  World world;
  ChartBuilder<> chart{"Rig"};
  std::string said;
  std::vector<std::string> errors;
  std::unique_ptr<Machine<>> machine;
};

}  // namespace statelens::testing
