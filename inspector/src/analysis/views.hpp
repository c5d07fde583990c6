// The tabs that show a timeline's analysis.
#pragma once

#include "common/view.hpp"

namespace statelens::ui {

[[nodiscard]] std::unique_ptr<View> make_findings_view();
[[nodiscard]] std::unique_ptr<View> make_coverage_view();

}  // namespace statelens::ui
