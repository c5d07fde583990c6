// The history tab: events as rows, and under them the causes of the one at the cursor.
#pragma once

#include <memory>

#include "common/view.hpp"

namespace statelens::ui {

[[nodiscard]] std::unique_ptr<View> make_history_view();

}  // namespace statelens::ui
