// A variable or a getter that cannot be changed, read once a frame.
#pragma once

#include "statelens/hook/probe.hpp"

namespace statelens {

/// What a getter returns for a slot in a pool. Each occupant is a machine of its own.
template <class State>
struct Occupant {
  /// False while the slot is free.
  bool present = false;
  State state{};
  /// Anything that tells one occupant from the next, such as a generation, for a slot that is refilled within a frame.
  std::uint64_t identity = 0;
};

namespace detail {

template <class Result>
struct Sample {
  using State = Result;
  static Occupant<State> of(Result state) { return {true, std::move(state), 0}; }
};
template <class Inner>
struct Sample<Occupant<Inner>> {
  using State = Inner;
  static Occupant<State> of(Occupant<State> occupant) { return occupant; }
};

template <class Getter>
using SampleOf = Sample<std::remove_cvref_t<std::invoke_result_t<Getter&>>>;

template <class State>
EnumStates sampled_states(std::string_view name) {
  if constexpr (std::is_enum_v<State>) {
    return states_of<State>();
  } else {
    return {without_number(name), {}};
  }
}

}  // namespace detail

/// The getter returns an enum, a number, a name, or an Occupant of one. It is called here and at each safe point, so
/// what it reads must outlive this. It cannot be held, and can be forced only through `on_force`.
class Sampled : private Probe {
 public:
#ifdef STATELENS_DISABLED
  template <class Getter>
  Sampled(std::string_view name, const Getter& /*getter*/, Site site = {}) : Probe(name, EnumStates{}, site) {}
#else
  template <class Getter>
  Sampled(std::string_view name, Getter getter, Site site = {})
      : Probe(name, detail::sampled_states<typename detail::SampleOf<Getter>::State>(name), &driver, site),
        reader_(new ReaderOf<Getter>(std::move(getter))),
        site_(site) {
    reader_->read(*this);
  }
  Sampled(Sampled&& other) noexcept;
  Sampled& operator=(Sampled&& other) noexcept;
  ~Sampled();
#endif

  using Probe::id;
  using Probe::note;
  using Probe::on_force;
  using Probe::on_send;
  using Probe::tune;
  using Probe::watch;

#ifndef STATELENS_DISABLED
 private:
  class Reader {
   public:
    Reader() = default;
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    virtual ~Reader() = default;
    virtual void read(Sampled& sampled) = 0;
  };

  template <class Getter>
  class ReaderOf final : public Reader {
   public:
    explicit ReaderOf(Getter getter) : getter_(std::move(getter)) {}
    void read(Sampled& sampled) override {
      const auto occupant = detail::SampleOf<Getter>::of(getter_());
      if (occupant.present) {
        sampled.take(occupant.state, occupant.identity);
      } else {
        sampled.retire();
      }
    }

   private:
    Getter getter_;
  };

  static const detail::Driver driver;

  void take(StateRef state, std::uint64_t identity) noexcept;

  /// Owned. <memory> would double what this header adds to a compile.
  Reader* reader_;
  Site site_;
  std::uint64_t identity_ = 0;
#endif
};

}  // namespace statelens
