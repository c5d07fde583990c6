// Moving the cursor along the selected machine's events.
#pragma once

#include <optional>

#include "common/panel.hpp"

namespace statelens::ui {

enum class Step : std::uint8_t { First, PreviousTransition, Previous, Next, NextTransition, Last };

/// Where a step would put the cursor; `Seq::Last` is the present. Empty if it would not move.
[[nodiscard]] std::optional<Seq> target_of(const Panel& panel, Step step);
void take_step(Panel& panel, Step step);

}  // namespace statelens::ui
