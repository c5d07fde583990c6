// An X server of the test's own, with a real pointer and keyboard, and pixels to read.
#pragma once

#include <functional>
#include <string>

#include "desktop/process.hpp"

namespace statelens::testing {

struct Pixel {
  int red = 0;
  int green = 0;
  int blue = 0;
};

struct Area {
  int x = 0;
  int y = 0;
  int width = 1;
  int height = 1;
};

/// Throws if Xvfb or xdotool fails.
class Desktop {
 public:
  Desktop(int width, int height);
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();

  /// For a Process's environment: `DISPLAY=:1`.
  [[nodiscard]] std::string variable() const { return "DISPLAY=" + name_; }

  /// Waits for a window whose title matches, moves it to the top left and gives it the keyboard. Returns its id.
  std::string adopt_window(const std::string& title);
  /// Returns what it prints.
  std::string xdotool(const Words& arguments);
  void move_pointer(int x, int y);
  /// Slowly enough for a program that draws few frames a second to see the pointer arrive, press and let go.
  void click(int x, int y);

  /// How many of an area's pixels pass `test`.
  [[nodiscard]] int count(Area area, const std::function<bool(Pixel)>& test) const;

 private:
  Process server_;
  std::string name_;
  void* connection_ = nullptr;  ///< Xlib's macros would clash with ordinary names here.
};

}  // namespace statelens::testing
