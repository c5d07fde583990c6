// Finds the system's fonts and gives them to Dear ImGui.
#pragma once

struct ImFont;

namespace statelens {

/// Replaces the current context's fonts with a text font, which becomes the default, and returns one for headings.
/// Symbols, Japanese and Chinese come from other fonts where those are installed.
[[nodiscard]] ImFont* load_fonts(float scale);

}  // namespace statelens
