// Follows each machine through its transitions, and tells the counters and the detectors what it sees.
#pragma once

#include <vector>

#include "timeline/analysis/edge_counter.hpp"
#include "timeline/analysis/flicker.hpp"
#include "timeline/analysis/stuck.hpp"
#include "timeline/analysis/unhandled.hpp"

namespace statelens::detail::analysis {

class Analyser {
 public:
  explicit Analyser(const Timeline& timeline) : judge(timeline) {}

  void observe(const Event& event, const MachineInfo* machine);
  void advance();
  void forget(const MachineInfo& machine);
  void settle() { stuck_.settle(judge); }
  [[nodiscard]] std::size_t memory_bytes() const noexcept;

  Judge judge;

 private:
  void introduce(const Event& event, const MachineInfo& machine);
  void update_chart(ChartId id);

  void on_enter(const Case& at);
  void on_exit(const Case& at);
  void on_trigger(const Case& at);
  void on_command(const Case& at);
  void on_correction(const Case& at);
  void count_move(const Case& at, StateId from, StateId to);

  void unsettle(const Case& at);
  void resettle(const MachineInfo& machine, MachineRecord& record);

  EdgeCounter edges_;
  FlickerDetector flicker_;
  StuckDetector stuck_;
  UnhandledDetector unhandled_;
  std::vector<MachineId> unsettled_;
  /// What follows from a command in the same step is the debugger's doing, in whichever machine.
  GameTime last_command_;
  std::size_t chart_bytes_ = 0;
};

}  // namespace statelens::detail::analysis
