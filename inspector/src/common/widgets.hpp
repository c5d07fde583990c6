// Widgets that take a user's text as text: never as a label, an id or a format. Pass names through `shown` first.
#pragma once

#include <string>
#include <string_view>

#include "common/colours.hpp"

#ifndef IMGUI_DISABLE

namespace statelens::ui {

/// The font's size, the unit of every length in the panel.
[[nodiscard]] inline float em(float count = 1) { return ImGui::GetFontSize() * count; }
[[nodiscard]] float text_width(std::string_view words);

/// Draws, with no item. Text wider than `width` ends in dots. Returns the width drawn.
float draw_text(ImDrawList& list, ImVec2 at, ImU32 colour, std::string_view words, float width = FLT_MAX);

/// The same for `cube.cpp:41`, whose line number matters more than the end of its file's name.
void draw_source(ImDrawList& list, ImVec2 at, ImU32 colour, std::string_view source, float width);

/// One line, cut to the room that is left; a tooltip then has all of it.
void text(std::string_view words, Tone tone = Tone::Plain);
void wrapped_text(std::string_view words, Tone tone = Tone::Plain);
/// What an empty view says, in the middle of the room that is left.
void empty_state(std::string_view words);

/// For the last item, once the pointer has rested on it, also if it is disabled.
void tooltip(std::string_view words);
/// Whether `tooltip` would show, for text that is costly to make. Each `part` of an item waits anew.
[[nodiscard]] bool wants_tooltip(int part = 0);
/// At once, at the pointer.
void show_tooltip(std::string_view words);

/// `label` is a literal. With a `refusal` the button is disabled, and its tooltip gives that in place of `help`.
bool button(const char* label, std::string_view help, std::string_view refusal = {});
/// A row of a popup. Push an id first. With a `refusal` it is disabled and says why.
bool menu_item(std::string_view words, bool checked = false, std::string_view refusal = {});
/// True when edited.
bool input_text(const char* id, const char* hint, std::string& value, ImGuiInputTextFlags flags = 0);

/// `ImGui::BeginPopup`, under the last item where there is room for it.
bool begin_popup_below(const char* id);

/// Moves on along the line, so that an item of this width ends at the right edge.
void align_right(float width);
/// Stays on the line if an item of this width fits there.
void same_line_if_fits(float width, float gap = -1);
[[nodiscard]] float button_width(std::string_view label);

}  // namespace statelens::ui

#endif
