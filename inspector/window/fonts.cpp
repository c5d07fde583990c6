#include "window/fonts.hpp"

#include <imgui.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <string_view>

namespace statelens {
namespace {

constexpr float text_pixels = 15;
constexpr float heading_pixels = 30;

// Latin, Greek and Cyrillic; punctuation; arrows and mathematics; shapes and symbols; the replacement character.
constexpr ImWchar alphabets[] = {0x20,   0x17F,  0x370,  0x52F,  0x2010, 0x203A, 0x2190,
                                 0x2265, 0x25A0, 0x2718, 0xFFFD, 0xFFFD, 0};

// Dear ImGui asserts on a file that is not a font.
bool is_font(const char* path) {
  char start[4] = {};
  if (path == nullptr || !std::ifstream{path, std::ios::binary}.read(start, sizeof start)) return false;
  const std::string_view tag{start, sizeof start};
  return tag == std::string_view{"\0\1\0\0", 4} || tag == "OTTO" || tag == "ttcf" || tag == "true";
}

const char* first_font(std::initializer_list<const char*> paths) {
  for (const char* path : paths) {
    if (is_font(path)) return path;
  }
  return nullptr;
}

const char* symbol_font() {
  return first_font({"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
                     "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "C:/Windows/Fonts/seguisym.ttf",
                     "/System/Library/Fonts/Apple Symbols.ttf"});
}

const char* text_font() {
  return first_font(
      {std::getenv("STATELENS_FONT"), "/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf",
       "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf", "/usr/share/fonts/noto/NotoSans-Regular.ttf",
       "C:/Windows/Fonts/segoeui.ttf", "/System/Library/Fonts/Helvetica.ttc", symbol_font()});
}

const char* east_asian_font() {
  return first_font(
      {"/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
       "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc", "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
       "/usr/share/fonts/google-noto-sans-cjk-fonts/NotoSansCJK-Regular.ttc",
       "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc", "/usr/share/fonts/truetype/fonts-japanese-gothic.ttf",
       "C:/Windows/Fonts/msyh.ttc", "C:/Windows/Fonts/YuGothR.ttc", "/System/Library/Fonts/Hiragino Sans GB.ttc"});
}

ImFont* add_font(const char* path, float pixels) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = pixels;
  config.OversampleH = 2;
  return path != nullptr ? atlas.AddFontFromFileTTF(path, pixels, &config, alphabets) : atlas.AddFontDefault(&config);
}

/// Fills in, from another file, the characters that the last font added lacks.
void merge_font(const char* path, float pixels, const ImWchar* characters) {
  if (path == nullptr) return;
  ImFontConfig config;
  config.MergeMode = true;
  config.OversampleH = 1;
  config.PixelSnapH = true;
  ImGui::GetIO().Fonts->AddFontFromFileTTF(path, pixels, &config, characters);
}

}  // namespace

ImFont* load_fonts(float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  const float pixels = std::round(text_pixels * scale);
  add_font(text_font(), pixels);
  merge_font(symbol_font(), pixels, alphabets);
  // The characters in common use: all 21,000 ideographs would take a texture of over 100 MB at double scale.
  const char* east_asian = east_asian_font();
  merge_font(east_asian, std::round(pixels * 1.15F), atlas.GetGlyphRangesJapanese());
  merge_font(east_asian, std::round(pixels * 1.15F), atlas.GetGlyphRangesChineseSimplifiedCommon());
  return add_font(text_font(), std::round(heading_pixels * scale));
}

}  // namespace statelens
