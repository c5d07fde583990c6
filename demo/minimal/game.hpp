// A small game with two hand-written state machines. Each line that statelens adds or changes says so.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <statelens/statelens.hpp>  // statelens
#include <string>
#include <vector>

inline constexpr float world_width = 20;

struct Keys {
  float move = 0;
  bool jump = false;
};

// An enum and a switch, in entities that live in a vector.

enum class DoorState { Closed, Opening, Open, Closing };

struct Door {
  Door(const std::string& name, float place) : state{name, DoorState::Closed}, x{place} {}  // statelens: the name

  void update(float hero_x, float dt) {
    const bool near = std::abs(hero_x - x) < 2;
    switch (state) {
      case DoorState::Closed:
        lift = 0;
        if (near) state = DoorState::Opening;
        break;
      case DoorState::Opening:
        lift = std::min(lift + 3 * dt, 1.0F);
        if (lift == 1) state = DoorState::Open;
        break;
      case DoorState::Open:
        lift = 1;
        if (!near) state = DoorState::Closing;
        break;
      case DoorState::Closing:
        lift = std::max(lift - dt, 0.0F);
        if (near) {
          state = DoorState::Opening;
        } else if (lift == 0) {
          state = DoorState::Closed;
        }
        break;
    }
  }

  statelens::Tracked<DoorState> state;  // statelens: was DoorState
  float x;
  float lift = 0;
};

// State classes.

enum class Move { Idle, Walk, Jump };

class Hero {
 public:
  struct State {
    virtual ~State() = default;
    virtual void enter(Hero& /*hero*/) {}
    virtual void update(Hero& hero, Keys keys, float dt) = 0;
  };

  Hero() {
    probe.on_force(this, &Hero::change_state);  // statelens
    change_state(Move::Idle);
  }

  void update(Keys keys, float dt) { state_->update(*this, keys, dt); }
  void change_state(Move to, statelens::Site caller = {});  // statelens: the history shows who called
  void walk(float distance) { x = std::clamp(x + distance, 0.5F, world_width - 0.5F); }

  statelens::Probe probe{"Hero", statelens::states_of<Move>()};  // statelens
  float x = 2;
  float y = 0;
  float rise = 0;

 private:
  std::unique_ptr<State> states_[3] = {make_state(Move::Idle), make_state(Move::Walk), make_state(Move::Jump)};
  State* state_ = nullptr;

  static std::unique_ptr<State> make_state(Move move);
};

struct Idle : Hero::State {
  void update(Hero& hero, Keys keys, float /*dt*/) override {
    if (keys.jump) return hero.change_state(Move::Jump);
    if (keys.move != 0) hero.change_state(Move::Walk);
  }
};

struct Walk : Hero::State {
  void update(Hero& hero, Keys keys, float dt) override {
    hero.walk(5 * keys.move * dt);
    if (keys.jump) return hero.change_state(Move::Jump);
    if (keys.move == 0) hero.change_state(Move::Idle);
  }
};

struct Jump : Hero::State {
  void enter(Hero& hero) override { hero.rise = 7; }
  void update(Hero& hero, Keys keys, float dt) override {
    hero.walk(4 * keys.move * dt);
    hero.y = std::max(hero.y + hero.rise * dt, 0.0F);
    hero.rise -= 20 * dt;
    if (hero.probe.check("grounded", hero.y == 0)) hero.change_state(Move::Idle);  // statelens: check() gives "why not"
  }
};

inline std::unique_ptr<Hero::State> Hero::make_state(Move move) {
  if (move == Move::Walk) return std::make_unique<Walk>();
  if (move == Move::Jump) return std::make_unique<Jump>();
  return std::make_unique<Idle>();
}

inline void Hero::change_state(Move to, statelens::Site caller) {
  if (!probe.allows(to)) return;  // statelens: gives Hold
  probe.transition(to, caller);   // statelens
  state_ = states_[static_cast<int>(to)].get();
  state_->enter(*this);
}

struct Game {
  Game() {
    for (int number = 1; number <= 3; ++number) {
      doors.emplace_back("Door " + std::to_string(number), 1.5F + 5 * static_cast<float>(number));
    }
  }

  void update(Keys keys, float dt) {
    hero.update(keys, dt);
    for (Door& door : doors) door.update(hero.x, dt);
  }

  Hero hero;
  std::vector<Door> doors;
};
