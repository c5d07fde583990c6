// The selected machine's chart, with its active states and its last transition.
#pragma once

#include "common/view.hpp"

namespace statelens::ui {

[[nodiscard]] std::unique_ptr<View> make_graph_view();

}  // namespace statelens::ui
