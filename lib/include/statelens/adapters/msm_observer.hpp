// Turns what a Boost.MSM machine's rows report into a probe's events. None of this needs Boost.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "statelens/adapters/msm_chart.hpp"
#include "statelens/hook/probe.hpp"

namespace statelens::detail {

class MsmObserver : public Probe {
 public:
  /// Processes the event of that name. Returns null, or why not.
  using Sender = const char* (*)(void* machine, std::string_view event);

  /// Lives for one call into MSM. When the outermost ends, the history is level with the machine.
  class Call {
   public:
    Call(MsmObserver& observer, Site site);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    /// Records the event if no row has: a state's internal table dealt with it, or it was deferred.
    void account_for(Name event, Outcome outcome);

   private:
    friend class MsmObserver;

    MsmObserver& observer_;
    Site site_;
    bool accounted_ = false;
    std::optional<CauseScope> cause_;
  };

  MsmObserver(std::string_view name, const MsmChart& chart, Sender sender, Site site);
  MsmObserver(const MsmObserver& other);
  /// Stays the machine that it is, and records its way to the other's states.
  MsmObserver& operator=(const MsmObserver& other);
  ~MsmObserver() = default;

  [[nodiscard]] const MsmChart& chart() const noexcept { return *chart_; }
  void attach(void* machine) noexcept { machine_ = machine; }
  /// `current` is the block's live `current_state()`.
  void attach(std::size_t block, const int* current) noexcept { current_[block] = current; }

  /// A row's guard has answered, and MSM is about to act on what this returns.
  [[nodiscard]] bool offer(std::size_t block, const MsmTable::Row& row, bool guard_result, bool is_completion);
  /// The row's action has run, and its target is about to be entered.
  void arrive(std::size_t block, std::size_t id);
  /// A machine is being entered. Which of its states it starts in is only certain later.
  void open(std::size_t block);
  /// These two are for what happens without a row.
  void leave(StateId state);
  void unhandled(Name event);

  [[nodiscard]] bool started() const noexcept { return started_; }
  [[nodiscard]] bool in_call() const noexcept { return call_ != nullptr; }
  /// Whether the event in hand came from the debugger, and not from one of the actions that it set off.
  [[nodiscard]] bool is_debuggers_event() const noexcept { return sending_ && call_ != nullptr && !call_->accounted_; }

  /// For a force: the outermost of MSM's states that has to be entered to reach `target`, if any.
  [[nodiscard]] StateId first_to_enter(StateId target) const noexcept;
  /// Makes `state` current, and records its Enter. Returns what it starts in, one for each region, on the way to
  /// `target`.
  std::vector<StateId> put_in(StateId state, StateId target);
  /// The state that is current in the same region.
  [[nodiscard]] StateId rival_of(StateId state) const noexcept;

 private:
  static const char* send(Probe& probe, const Request& request);
  static const Driver driver;

  [[nodiscard]] Site site() const noexcept { return call_ != nullptr ? call_->site_ : Site::none(); }
  [[nodiscard]] bool is_active(StateId state) const noexcept;
  void make_current(StateId state) noexcept;
  void handling(Cause cause);
  void record_trigger(Name event, Outcome outcome);
  void record_enter(StateId state);
  void record_exits(StateId outer, bool itself);
  void record_refusal();
  void settle();
  void level(std::size_t block, bool deep);

  const MsmChart* chart_;
  Sender sender_;
  void* machine_ = nullptr;
  std::vector<const int*> current_;
  /// As recorded, in order of entry.
  std::vector<StateId> active_;
  Call* call_ = nullptr;
  Cause trigger_ = Cause::None;
  std::optional<std::size_t> opened_;
  /// The first row to refuse the event in hand, which a later row may still take.
  const MsmTable::Row* refused_ = nullptr;
  bool started_ = false;
  bool sending_ = false;
};

}  // namespace statelens::detail
