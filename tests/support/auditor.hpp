// Follows flat machines' events as they arrive, whether or not they are then kept.
#pragma once

#include <cstdint>
#include <set>

#include "statelens/timeline/timeline.hpp"

namespace statelens::testing {

class Auditor final : public Observer {
 public:
  void observe(const Event& event, const MachineInfo* machine) override {
    if (is_hidden(event.kind)) return;
    if (raw(event.seq) != ++seen) ++faults;
    accounted += event.kind == EventKind::Gap ? gap_of(event)->lost : 1;
    if (event.kind == EventKind::Enter && !machine->active.empty()) ++faults;
    if (event.kind == EventKind::Exit && (machine->active.size() != 1 || machine->active[0].state != event.state))
      ++faults;
    threads.insert(event.thread);
  }

  std::uint64_t seen = 0;
  /// Recorded, or counted in a Gap.
  std::uint64_t accounted = 0;
  /// Skipped numbers, Enters while in a state, and Exits of a state that the machine is not in.
  std::uint64_t faults = 0;
  std::set<ThreadId> threads;
};

}  // namespace statelens::testing
