#include "shell/stepping.hpp"

namespace statelens::ui {

std::optional<Seq> target_of(const Panel& panel, Step step) {
  if (panel.machine() == nullptr) return std::nullopt;
  const bool forward = step == Step::Next || step == Step::NextTransition;
  if (forward && !panel.in_past()) return std::nullopt;
  const Timeline& timeline = panel.timeline();
  const Stride stride =
      step == Step::PreviousTransition || step == Step::NextTransition ? Stride::Transition : Stride::Event;
  const Seq from = step == Step::First ? Seq::None : step == Step::Last ? Seq::Last : panel.cursor();
  const auto event = forward || step == Step::First ? timeline.next(from, panel.selected(), stride)
                                                    : timeline.previous(from, panel.selected(), stride);
  if (!event) return forward ? std::optional(Seq::Last) : std::nullopt;
  return event->seq != panel.cursor() ? std::optional(event->seq) : std::nullopt;
}

void take_step(Panel& panel, Step step) {
  if (const auto target = target_of(panel, step)) panel.move_cursor(*target);
}

}  // namespace statelens::ui
