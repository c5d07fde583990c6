// The look of the viewer and the demo. In a game the panel takes the game's style instead.
#pragma once

namespace statelens {

/// Replaces the current Dear ImGui context's style.
void apply_theme(float scale);

}  // namespace statelens
