// A Dear ImGui context with no window, used as a person would: by reading what is drawn, and pointing at it.
#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace statelens::testing {

/// Text is read back from the glyphs in the draw data, so what is clipped or scrolled away is not there. The font
/// is Dear ImGui's own, 7 by 13 pixels, which draws `?` for anything beyond Latin-1.
///
/// A `pattern` is a whole piece of text, in which `*` stands for anything. An action on a pattern that is not on the
/// screen fails the test, and prints the screen.
class Screen {
 public:
  struct Text {
    std::string words;
    ImVec2 min;
    ImVec2 max;
    ImU32 colour = 0;
    [[nodiscard]] ImVec2 centre() const { return {(min.x + max.x) / 2, (min.y + max.y) / 2}; }
  };

  /// `draw` is called once a frame, between NewFrame and Render.
  explicit Screen(std::function<void()> draw, ImVec2 size = {1000, 900});
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  /// For `draw`: runs `contents` in a bare window that covers the screen.
  static void fill(const std::function<void()>& contents);

  void frames(int count = 1);
  /// One frame that lasts this long.
  void wait(float seconds);
  void resize(ImVec2 size);

  /// In drawing order, so popups come last.
  [[nodiscard]] const std::vector<Text>& texts();
  [[nodiscard]] std::vector<Text> find_all(std::string_view pattern);
  /// By its place among the matches; negative places count from the last.
  [[nodiscard]] std::optional<Text> find(std::string_view pattern, int place = -1);
  [[nodiscard]] bool shows(std::string_view pattern) { return find(pattern).has_value(); }
  [[nodiscard]] ImVec2 at(std::string_view pattern, int place = -1);
  /// Everything, top to bottom, with ` | ` between the pieces of a line.
  [[nodiscard]] std::string all_text();
  /// Of the largest draw list.
  [[nodiscard]] int most_vertices() const;

  /// Each runs the frames that it needs, and enough more for the result to show.
  void point(ImVec2 at);
  void click(ImVec2 at, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void click(std::string_view pattern, int place = -1) { click(at(pattern, place)); }
  void right_click(std::string_view pattern, int place = -1) { click(at(pattern, place), ImGuiMouseButton_Right); }
  void double_click(ImVec2 at);
  void drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void wheel(ImVec2 at, float notches);
  /// Rests the pointer until a tooltip would show.
  void hover(ImVec2 at);
  /// Finds a button that has only a picture, by the tooltips along the line that `neighbour` is on.
  [[nodiscard]] ImVec2 at_tooltip(std::string_view pattern, ImVec2 neighbour);
  /// One of the ImGuiKey_ values that 1.86 has.
  void press(int key);
  void type(std::string_view utf8);
  /// Replaces the text of the field that has the keyboard.
  void retype(std::string_view utf8);
  void hold_control(bool down);
  void hold_shift(bool down);

  std::string clipboard;

 private:
  void set_pointer(ImVec2 at);
  void set_button(ImGuiMouseButton button, bool down);
  void set_key(int key, bool down);
  void read();

  std::function<void()> draw_;
  ImGuiContext* outer_;
  ImGuiContext* context_;
  std::vector<Text> texts_;
  bool read_ = false;
};

}  // namespace statelens::testing
