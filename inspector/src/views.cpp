#include "common/compat.hpp"
#include "common/view.hpp"

#ifndef IMGUI_DISABLE

namespace statelens::ui {

void add_diagrams_and_analysis(Panel& /*panel*/, Views& /*views*/) {}

}  // namespace statelens::ui

#endif
