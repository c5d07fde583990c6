// Saving, exporting and loading, as entries for the panel's File menu.
#pragma once

#include <vector>

#include "statelens/live/session.hpp"

namespace statelens {

/// Save the trace, export the events and the selected machine's diagram, and save and load the tunables.
[[nodiscard]] std::vector<FileAction> file_actions();

}  // namespace statelens
