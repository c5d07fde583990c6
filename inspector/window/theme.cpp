#include "window/theme.hpp"

#include <imgui.h>

#include <cstdlib>
#include <initializer_list>
#include <string_view>

namespace statelens {
namespace {

void darken(ImGuiStyle& style) {
  const auto paint = [&style](std::initializer_list<ImGuiCol> parts, int red, int green, int blue, int alpha = 255) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor{red, green, blue, alpha};
  };
  paint({ImGuiCol_Text}, 228, 232, 240);
  paint({ImGuiCol_TextDisabled}, 138, 147, 164);
  paint({ImGuiCol_WindowBg, ImGuiCol_TitleBg}, 22, 25, 32);
  paint({ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg, ImGuiCol_Tab}, 32, 37,
        47);
  paint({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderStrong}, 54, 61, 76);
  paint({ImGuiCol_TableBorderLight, ImGuiCol_FrameBg}, 38, 44, 56);
  paint({ImGuiCol_Button, ImGuiCol_FrameBgHovered}, 48, 56, 72);
  paint({ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive, ImGuiCol_TabHovered, ImGuiCol_HeaderHovered}, 60, 76, 106);
  paint({ImGuiCol_Header, ImGuiCol_TabActive}, 44, 70, 116);
  paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive}, 58, 108, 190);
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrab}, 106, 164, 255);
  paint({ImGuiCol_TableRowBgAlt}, 255, 255, 255, 7);
  paint({ImGuiCol_ScrollbarBg}, 0, 0, 0, 0);
  paint({ImGuiCol_ScrollbarGrab}, 64, 72, 90);
}

}  // namespace

void apply_theme(float scale) {
  ImGuiStyle style;
  const char* theme = std::getenv("STATELENS_THEME");
  if (theme != nullptr && std::string_view{theme} == "light") {
    ImGui::StyleColorsLight(&style);
  } else {
    darken(style);
  }
  style.FramePadding = {7, 4};
  style.ItemSpacing = {7, 5};
  style.FrameRounding = style.GrabRounding = style.ChildRounding = style.PopupRounding = 4;
  style.ScrollbarSize = 12;
  style.ScaleAllSizes(scale);
  ImGui::GetStyle() = style;
}

}  // namespace statelens
