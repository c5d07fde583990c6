// The tab of watched values and tunables.
#pragma once

#include <memory>

#include "common/view.hpp"

namespace statelens::ui {

[[nodiscard]] std::unique_ptr<View> make_values_view();

}  // namespace statelens::ui
