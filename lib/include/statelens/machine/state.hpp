// The base of states that are classes.
#pragma once

#include <string>
#include <type_traits>

#include "statelens/machine/machine.hpp"

namespace statelens {
namespace detail::inline engine {

struct NextState {
  Key key;
  Site site = Site::none();
};

class StateObject {
 public:
  StateObject() = default;
  StateObject(const StateObject& /*unused*/) noexcept {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): an object stays with its machine, so nothing is copied.
  StateObject& operator=(const StateObject& /*unused*/) noexcept { return *this; }
  virtual ~StateObject() = default;

  /// Once, when the machine first starts, whether or not this state is ever entered.
  virtual void setup() {}
  virtual void enter() {}
  virtual void exit() {}
  virtual void update(float /*dt*/) {}
  virtual void fixed_update(float /*dt*/) {}

  virtual void trigger_enter(const Contact& /*other*/) {}
  virtual void trigger_stay(const Contact& /*other*/) {}
  virtual void trigger_exit(const Contact& /*other*/) {}

 protected:
  [[nodiscard]] MachineCore& core() const noexcept { return *core_; }

 private:
  friend class MachineCore;
  friend class Step;

  virtual NextState ask_next() = 0;

  MachineCore* core_ = nullptr;
};

}  // namespace detail::inline engine

/// Override what the state needs: `setup`, `enter`, `exit`, `update`, `fixed_update`, `next`, `trigger_enter`,
/// `trigger_stay`, `trigger_exit`. Each machine has its own object, which never moves.
template <class Subject = NoSubject, class Enum = void>
class State : public detail::StateObject {
 public:
  /// Any key of a state, with the line that returned it. `{}` stays.
  class Next : public detail::NextState {
   public:
    Next() = default;
    template <class Key>
      requires std::is_convertible_v<const Key&, StateKey<Enum>>
    Next(const Key& state, Site caller = {}) noexcept : NextState{StateKey<Enum>(state), caller} {}
    /// The name would be gone before it is read.
    Next(std::string&&) = delete;
  };

  /// Asked on each tick. A state that is already active means "stay, and update".
  virtual Next next() { return {}; }

 protected:
  /// Neither is there yet in a constructor: use `setup`.
  [[nodiscard]] Machine<Subject, Enum>& machine() const noexcept {
    return static_cast<Machine<Subject, Enum>&>(core());
  }
  [[nodiscard]] Subject& subject() const noexcept { return machine().subject(); }

 private:
  detail::NextState ask_next() final { return next(); }
};

}  // namespace statelens
