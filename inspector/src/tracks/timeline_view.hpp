// The selected and the pinned machines' states along time, with the cursor.
#pragma once

#include "common/view.hpp"

namespace statelens::ui {

[[nodiscard]] std::unique_ptr<View> make_timeline_view();

}  // namespace statelens::ui
