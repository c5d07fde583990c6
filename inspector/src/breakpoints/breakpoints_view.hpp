// The tab that sets and lists breakpoints.
#pragma once

#include <memory>
#include <string>

#include "common/view.hpp"

namespace statelens::ui {

[[nodiscard]] std::unique_ptr<View> make_breakpoints_view();

/// `Any Guard enters Chase`, `Player stays in Fall for over 2.0 s`.
[[nodiscard]] std::string in_words(const Breakpoint& breakpoint, const Timeline& timeline);

}  // namespace statelens::ui
