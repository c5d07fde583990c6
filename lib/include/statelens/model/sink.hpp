// How ordered events are handed on: to a timeline, a log, a file or a link.
#pragma once

#include <span>

#include "statelens/model/catalog.hpp"
#include "statelens/model/event.hpp"

namespace statelens {

/// Everything in it lives only for the call that it is passed to.
struct Batch {
  /// To be applied before the events.
  std::span<const Definition> definitions;
  std::span<const Event> events;
  /// How far the run has come: no earlier than the last event.
  Moment now;
  /// False until the game first calls `frame()`. Until then game time and the frame stay at zero.
  bool frames_marked = false;
};

class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  /// Never called from two threads at once. A batch with no events still moves time on.
  virtual void consume(const Batch& batch) = 0;
};

}  // namespace statelens
