// An enum member whose assignments are recorded.
#pragma once

#include "statelens/hook/probe.hpp"

namespace statelens {

/// Reads, compares and switches like the `E` that it replaces. Forcing writes the value, unless `on_force` gives
/// something better to do. While the debugger holds it, assignments change nothing.
template <class E>
class Tracked : private Probe {
  static_assert(std::is_enum_v<E>, "statelens: Tracked needs an enum; use a Probe for other machines");

 public:
  /// An operator takes no default argument, so the caller's line arrives with the value.
  struct Located {
    constexpr Located(E new_value, Site caller = {}) noexcept : value(new_value), site(caller) {}
    E value;
    Site site;
  };

  Tracked(std::string_view name, E initial, Site site = {})
      : Probe(name, states_of<E>(), &driver, site), value_(initial) {
    enter(initial, site);
  }
  /// Named after the enum.
  Tracked(E initial = E{}, Site site = {}) : Tracked({}, initial, site) {}

  Tracked(const Tracked&) noexcept = default;
  Tracked(Tracked&&) noexcept = default;
  ~Tracked() = default;

  // Copy and move assignment are a template, so that assigning an E never goes through the converting constructor.
  Tracked& operator=(const volatile Tracked&) = delete;
  template <class Other>
    requires std::is_same_v<std::remove_cvref_t<Other>, Tracked>
  Tracked& operator=(Other&& other) noexcept {
    if constexpr (std::is_same_v<Other, Tracked>) {
      if (other.replaces(*this)) {
        value_ = other.value_;
        Probe::operator=(std::forward<Other>(other));
        return *this;
      }
    } else if (id() == MachineId::None) {
      value_ = other.value_;
      Probe::operator=(other);
      return *this;
    }
    set(other.value_, Site::none());
    return *this;
  }
  Tracked& operator=(Located assigned) noexcept {
    set(assigned.value, assigned.site);
    return *this;
  }

  operator E() const noexcept { return value_; }

  /// An assignment, for a function that wants its own caller's line shown.
  void set(E value, Site site = {}) noexcept {
    if (value != value_ && move_to(value, site)) value_ = value;
  }

  using Probe::check;
  using Probe::id;
  using Probe::note;
  using Probe::on_force;
  using Probe::on_send;
  using Probe::refuse;
  using Probe::trigger;
  using Probe::tune;
  using Probe::watch;

 private:
  static const char* force(Probe& probe, const detail::Request& request) {
    auto& self = static_cast<Tracked&>(probe);
    self.value_ = static_cast<E>(request.number);
    self.transition(self.value_, Site::none());
    return nullptr;
  }
  static constexpr detail::Driver driver{.force = &force};

  E value_;
};

}  // namespace statelens
