// One run-to-completion step of one machine.
#pragma once

#include <span>
#include <string>

#include "hook/wire.hpp"
#include "machine/chart_data.hpp"
#include "machine/extra.hpp"
#include "machine/queue.hpp"

namespace statelens::detail::inline engine {

/// A Configuration that has been checked against a chart. Each list of states is in order.
struct Restoration {
  std::vector<StateId> states;
  std::vector<GameTime> elapsed;
  std::vector<std::vector<StateId>> remembered;
};

/// Lives on the stack while the game's callbacks run. Any of them may move or destroy the machine, so it is only ever
/// reached through `machine_`, and a function that returns false has found it gone.
///
/// step.cpp says when things run, selection.cpp which transitions are taken, and moves.cpp takes them. dispatch.cpp is
/// the short way past all three, through the dispatch table.
class Step {
 public:
  /// Runs a job and all that it raises, or queues it if it has to wait.
  static Delivery submit(MachineCore& machine, const Job& job);
  /// The same for a trigger with no payload, through the dispatch table where there is one.
  static Delivery send(MachineCore& machine, Name trigger, Site site);

  /// These cannot wait, so they need a machine that is idle. The debugger's return null, or why not.
  [[nodiscard]] static bool is_idle(const MachineCore& machine) noexcept;
  static const char* debugger_force(MachineCore& machine, StateId state);
  static const char* debugger_send(MachineCore& machine, Name trigger);
  static void restore(MachineCore& machine, const Restoration& restoration, Actions actions, Site site);

  static void moved(const MachineCore& from, MachineCore& to) noexcept;
  /// True if a step has taken over the machine's chart and extra, because their code is still running.
  [[nodiscard]] static bool destroyed(const MachineCore& machine) noexcept;

  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;

 private:
  struct Thread {
    Step* step;
    Queue* queue;
  };
  struct Selection;
  enum class Stage : std::uint8_t {
    Deciding,
    Moving,    ///< Between a transition's first Exit and its last Enter.
    Draining,  ///< The machine is at rest, and the jobs that it raised are running.
    Done,
  };

  explicit Step(MachineCore& machine) noexcept
      : machine_(&machine), chart_(*machine.chart_), outer_(thread_.step), outer_cause_(Wire::cause()) {
    if (thread_.queue != nullptr) first_job_ = thread_.queue->size();
    thread_.step = this;
  }
  /// For a transition when no other step is running, and so nothing is waiting.
  Step(MachineCore& machine, Stage stage) noexcept
      : machine_(&machine), chart_(*machine.chart_), outer_(nullptr), outer_cause_(Wire::cause()), stage_(stage) {
    thread_.step = this;
  }
  ~Step() {
    thread_.step = outer_;
    if (stage_ != Stage::Done || orphaned_ || thread_.queue != nullptr) [[unlikely]] {
      clean_up();
    }
    Wire::swap_cause(outer_cause_);
  }

  // step.cpp
  Delivery run(const Job& job);
  void finish() {
    if (thread_.queue != nullptr) [[unlikely]] {
      drain();
    }
    stage_ = Stage::Done;
  }
  void drain();
  void drop_jobs(const MachineCore* only, const char* reason) noexcept;
  void clean_up() noexcept;
  void report(const std::string& problem, Site site);
  Delivery reject(const Job& job);
  void start(Cause cause, Site site);
  bool set_up(Cause cause);
  bool stop(Cause cause, Site site);
  void update(Phase phase, double dt);
  Cause announce(Name trigger, StateId target, Site site) noexcept;

  // selection.cpp
  Delivery deliver(const Job& job);
  bool forward_contact(const Job& job);
  /// True if the tick is over.
  bool poll();
  void request(const Job& job);
  bool select(Selection& selection, const Job* sent);
  bool offer_trigger(Selection& selection, const Node& node, const Job& sent);
  bool offer_tick(Selection& selection, const Node& node);
  bool passes(const Edge& edge, const void* payload);
  void choose(Selection& selection, const Choice& choice) const;
  [[nodiscard]] Choice choice_of(const Edge& edge, StateId source, Site site) const noexcept;
  [[nodiscard]] StateId domain_of_jump(StateId target) const noexcept;
  [[nodiscard]] bool is_held(StateId domain) const noexcept;

  // dispatch.cpp
  static Delivery send_by_search(MachineCore& machine, Name trigger, Site site);
  static Delivery send_recorded(MachineCore& machine, Name trigger, Site site, const DispatchTable::Cell& cell);
  static Delivery follow(MachineCore& machine, const DispatchTable::Cell& cell, Cause cause, Site site);
  template <bool Recorded>
  [[gnu::flatten, gnu::noinline]] static Delivery follow_direct(MachineCore& machine, const DispatchTable::Cell& cell,
                                                                Cause exit, Site site);
  bool call_on_subject(std::span<const Action> one_or_none);

  // moves.cpp
  void take(std::span<const Choice> choices, const void* payload);
  bool leave_states(std::span<const Choice> choices);
  void remember(const Node& node);
  bool leave(const Hop& hop, Cause cause, Site site);
  bool enter_target(const Choice& choice);
  bool enter_inside(StateId parent, std::span<const StateId> targets, const Choice& choice);
  bool enter(const Hop& hop, Cause cause, Site site);
  [[nodiscard]] std::span<const Action> actions_of(StateId state, Phase phase) const noexcept;
  void raise_done(const Node& final_state, Site site);
  [[nodiscard]] bool has_finished(const Node& node) const noexcept;

  /// Returns a guard's result.
  bool call(const Action& action, const void* argument) {
    place_ = &action.place;
    void* self = action.object == no_slot ? machine_->subject() : machine_->extra_->objects[action.object].get();
    return action.callable(self, argument);
  }
  bool call_all(std::span<const Action> actions, const void* argument = nullptr) {
    for (const Action& action : actions) {
      call(action, argument);
      if (machine_ == nullptr) return false;
    }
    return true;
  }

  static inline constinit thread_local Thread thread_{};

  MachineCore* machine_;
  const ChartData& chart_;
  Step* outer_;
  Cause outer_cause_;
  /// The callback that is running, or that ran last.
  const CodePlace* place_ = nullptr;
  /// Where the jobs that this step raises begin.
  std::size_t first_job_ = 0;
  Extra* orphaned_extra_ = nullptr;
  /// Its Exit is recorded, and its exit actions are running.
  StateId leaving_ = StateId::None;
  Stage stage_ = Stage::Deciding;
  bool restoring_ = false;
  bool orphaned_ = false;
  bool skip_actions_ = false;
  bool lacked_payload_ = false;
};

inline bool Step::leave(const Hop& hop, Cause cause, Site site) {
  Wire::swap_cause(Wire::exit(machine_->probe(), hop.state, cause, site));
  leaving_ = hop.state;
  if (!call_all(hop.actions)) return false;
  leaving_ = StateId::None;
  machine_->mark_left(hop.state);
  return true;
}

inline bool Step::enter(const Hop& hop, Cause cause, Site site) {
  machine_->mark_entered(hop.state);
  Wire::swap_cause(Wire::enter(machine_->probe(), hop.state, cause, site));
  return call_all(hop.actions);
}

}  // namespace statelens::detail::inline engine
