#include "inspector/screen.hpp"

#include <gtest/gtest.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace statelens::testing {
namespace {

constexpr float frame_seconds = 1.0F / 60;
constexpr int settling_frames = 3;

bool matches(std::string_view words, std::string_view pattern) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return words == pattern;
  if (!words.starts_with(pattern.substr(0, star))) return false;
  for (std::size_t rest = star; rest <= words.size(); ++rest) {
    if (matches(words.substr(rest), pattern.substr(star + 1))) return true;
  }
  return false;
}

struct Glyph {
  ImFontGlyph shape;
  float size;
  float space;
};
using Glyphs = std::map<std::pair<float, float>, Glyph>;

template <class Font>
void add_glyphs(Glyphs& glyphs, Font& font, float size) {
  const float space = font.GetCharAdvance(' ');
  for (const ImFontGlyph& shape : font.Glyphs) {
    if (shape.Visible) glyphs.insert({{shape.U0, shape.V0}, {shape, size, space}});
  }
}

Glyphs glyphs_by_corner() {
  Glyphs glyphs;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
#if IMGUI_VERSION_NUM >= 19200
  for (int i = 0; i < atlas.Builder->BakedPool.Size; ++i) {
    ImFontBaked& font = atlas.Builder->BakedPool[i];
    if (!font.WantDestroy) add_glyphs(glyphs, font, font.Size);
  }
#else
  for (ImFont* font : atlas.Fonts) add_glyphs(glyphs, *font, font->FontSize);
#endif
  return glyphs;
}

void append_utf8(std::string& words, unsigned code) {
  if (code < 0x80) {
    words += static_cast<char>(code);
  } else if (code < 0x800) {
    words += static_cast<char>(0xC0U | (code >> 6U));
    words += static_cast<char>(0x80U | (code & 0x3FU));
  } else {
    words += '?';
  }
}

void read_command(const ImDrawList& list, const ImDrawCmd& command, const Glyphs& glyphs,
                  std::vector<Screen::Text>& texts) {
  bool in_text = false;
  const ImDrawIdx* indices = list.IdxBuffer.Data + command.IdxOffset;
  for (unsigned i = 0; i + 6 <= command.ElemCount; i += 3) {
    const ImDrawVert& first = list.VtxBuffer.Data[command.VtxOffset + indices[i]];
    const ImDrawVert& last = list.VtxBuffer.Data[command.VtxOffset + indices[i + 2]];
    const auto found = glyphs.find({first.uv.x, first.uv.y});
    if (found == glyphs.end()) {
      in_text = false;
      continue;
    }
    i += 3;
    const ImVec2 middle{(first.pos.x + last.pos.x) / 2, (first.pos.y + last.pos.y) / 2};
    if (!ImRect(command.ClipRect).Contains(middle)) continue;

    const auto& [shape, size, space] = found->second;
    const float scale = (last.pos.x - first.pos.x) / (shape.X1 - shape.X0);
    const ImVec2 pen{first.pos.x - shape.X0 * scale, first.pos.y - shape.Y0 * scale};
    const float gap = in_text ? pen.x - texts.back().max.x : 0;
    const bool spaced = std::abs(gap - space * scale) < 0.5F;
    if (!in_text || std::abs(pen.y - texts.back().min.y) > 0.5F || first.col != texts.back().colour ||
        (!spaced && std::abs(gap) > 0.5F)) {
      texts.push_back({{}, pen, pen, first.col});
    } else if (spaced) {
      texts.back().words += ' ';
    }
    append_utf8(texts.back().words, shape.Codepoint);
    texts.back().max = {pen.x + shape.AdvanceX * scale, pen.y + size * scale};
    in_text = true;
  }
}

}  // namespace

Screen::Screen(std::function<void()> draw, ImVec2 size)
    : draw_(std::move(draw)), outer_(ImGui::GetCurrentContext()), context_(ImGui::CreateContext()) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = size;
  io.DeltaTime = frame_seconds;
#if IMGUI_VERSION_NUM >= 19200
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  io.ConfigInputTrickleEventQueue = false;
  io.Fonts->AddFontDefault();
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_ClipboardUserData = this;
  platform.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* words) {
    static_cast<Screen*>(ImGui::GetPlatformIO().Platform_ClipboardUserData)->clipboard = words;
  };
  // A misuse that a build without asserts would recover from.
  context_->ErrorCallback = [](ImGuiContext*, void*, const char* message) { ADD_FAILURE() << message; };
#else
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  io.Fonts->GetTexDataAsAlpha8(&pixels, &width, &height);
  io.ClipboardUserData = this;
  io.SetClipboardTextFn = [](void* self, const char* words) { static_cast<Screen*>(self)->clipboard = words; };
#endif
#if IMGUI_VERSION_NUM < 18700
  for (int key = 0; key < ImGuiKey_COUNT; ++key) io.KeyMap[key] = key;
#endif
}

Screen::~Screen() {
  ImGui::DestroyContext(context_);
  ImGui::SetCurrentContext(outer_);
}

void Screen::fill(const std::function<void()>& contents) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("host", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  contents();
  ImGui::End();
}

void Screen::frames(int count) {
  for (int i = 0; i < count; ++i) {
    ImGui::NewFrame();
    draw_();
    ImGui::Render();
#if IMGUI_VERSION_NUM >= 19200
    for (ImTextureData* texture : ImGui::GetPlatformIO().Textures) {
      if (texture->Status == ImTextureStatus_WantCreate || texture->Status == ImTextureStatus_WantUpdates) {
        texture->SetTexID(1);
        texture->SetStatus(ImTextureStatus_OK);
      }
    }
#endif
  }
  read_ = false;
}

void Screen::wait(float seconds) {
  ImGui::GetIO().DeltaTime = seconds;
  frames();
  ImGui::GetIO().DeltaTime = frame_seconds;
}

void Screen::resize(ImVec2 size) {
  ImGui::GetIO().DisplaySize = size;
  frames(settling_frames);
}

void Screen::read() {
  if (ImGui::GetFrameCount() < settling_frames) frames(settling_frames);
  texts_.clear();
  const Glyphs glyphs = glyphs_by_corner();
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int i = 0; i < data.CmdListsCount; ++i) {
    for (const ImDrawCmd& command : data.CmdLists[i]->CmdBuffer) {
      read_command(*data.CmdLists[i], command, glyphs, texts_);
    }
  }
  read_ = true;
}

const std::vector<Screen::Text>& Screen::texts() {
  if (!read_) read();
  return texts_;
}

std::vector<Screen::Text> Screen::find_all(std::string_view pattern) {
  std::vector<Text> found = texts();
  std::erase_if(found, [pattern](const Text& text) { return !matches(text.words, pattern); });
  return found;
}

std::optional<Screen::Text> Screen::find(std::string_view pattern, int place) {
  const std::vector<Text> found = find_all(pattern);
  const auto index = static_cast<std::size_t>(place < 0 ? static_cast<int>(found.size()) + place : place);
  return index < found.size() ? std::optional(found[index]) : std::nullopt;
}

ImVec2 Screen::at(std::string_view pattern, int place) {
  if (const auto found = find(pattern, place)) return found->centre();
  ADD_FAILURE() << '"' << pattern << "\" is not on the screen:\n" << all_text();
  return {-100, -100};
}

std::string Screen::all_text() {
  std::map<float, std::multimap<float, std::string>> lines;
  for (const Text& text : texts()) lines[std::round(text.min.y)].emplace(text.min.x, text.words);
  std::string all;
  for (const auto& [y, pieces] : lines) {
    for (const auto& [x, words] : pieces) all += words + " | ";
    all.replace(all.size() - 3, 3, "\n");
  }
  return all;
}

int Screen::most_vertices() const {
  int most = 0;
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int i = 0; i < data.CmdListsCount; ++i) most = std::max(most, data.CmdLists[i]->VtxBuffer.Size);
  return most;
}

#if IMGUI_VERSION_NUM >= 18700
void Screen::set_pointer(ImVec2 at) { ImGui::GetIO().AddMousePosEvent(at.x, at.y); }
void Screen::set_button(ImGuiMouseButton button, bool down) { ImGui::GetIO().AddMouseButtonEvent(button, down); }
void Screen::set_key(int key, bool down) { ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(key), down); }
void Screen::hold_control(bool down) { set_key(ImGuiMod_Ctrl, down); }
void Screen::hold_shift(bool down) { set_key(ImGuiMod_Shift, down); }
#else
void Screen::set_pointer(ImVec2 at) { ImGui::GetIO().MousePos = at; }
void Screen::set_button(ImGuiMouseButton button, bool down) { ImGui::GetIO().MouseDown[button] = down; }
void Screen::set_key(int key, bool down) { ImGui::GetIO().KeysDown[key] = down; }
void Screen::hold_control(bool down) { ImGui::GetIO().KeyCtrl = down; }
void Screen::hold_shift(bool down) { ImGui::GetIO().KeyShift = down; }
#endif

void Screen::point(ImVec2 at) {
  set_pointer(at);
  frames(2);
}

void Screen::click(ImVec2 at, ImGuiMouseButton button) {
  // Two clicks on one spot are not a double click.
  context_->IO.MouseClickedTime[button] = -1e9;
  point(at);
  set_button(button, true);
  frames();
  set_button(button, false);
  frames(1 + settling_frames);
}

void Screen::double_click(ImVec2 at) {
  click(at);
  set_button(ImGuiMouseButton_Left, true);
  frames();
  set_button(ImGuiMouseButton_Left, false);
  frames(1 + settling_frames);
}

void Screen::drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button) {
  context_->IO.MouseClickedTime[button] = -1e9;
  point(from);
  set_button(button, true);
  frames();
  point({(from.x + to.x) / 2, (from.y + to.y) / 2});
  point(to);
  set_button(button, false);
  frames(1 + settling_frames);
}

void Screen::wheel(ImVec2 at, float notches) {
  point(at);
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().AddMouseWheelEvent(0, notches);
#else
  ImGui::GetIO().MouseWheel = notches;
#endif
  frames(settling_frames);
}

void Screen::hover(ImVec2 at) {
  point(at);
  wait(1);
  frames(2);
}

ImVec2 Screen::at_tooltip(std::string_view pattern, ImVec2 neighbour) {
  for (int x = 4; x < static_cast<int>(ImGui::GetIO().DisplaySize.x); x += 12) {
    const ImVec2 spot{static_cast<float>(x), neighbour.y};
    hover(spot);
    if (shows(pattern)) return spot;
  }
  ADD_FAILURE() << "no tooltip on that line says \"" << pattern << "\":\n" << all_text();
  return {-100, -100};
}

void Screen::press(int key) {
  set_key(key, true);
  frames();
  set_key(key, false);
  frames(settling_frames);
}

void Screen::type(std::string_view utf8) {
  ImGui::GetIO().AddInputCharactersUTF8(std::string(utf8).c_str());
  frames(1 + settling_frames);
}

void Screen::retype(std::string_view utf8) {
  hold_control(true);
  press(ImGuiKey_A);
  hold_control(false);
  press(ImGuiKey_Backspace);
  type(utf8);
}

}  // namespace statelens::testing
