#include "desktop/desktop.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <csignal>
#include <stdexcept>

namespace statelens::testing {

Desktop::Desktop(int width, int height)
    : server_{{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
               std::to_string(width) + "x" + std::to_string(height) + "x24"}} {
  if (eventually([this] { return server_.out().ends_with('\n'); })) {
    name_ = ":" + std::to_string(std::stoi(server_.out()));
    connection_ = XOpenDisplay(name_.c_str());
  }
  if (connection_ == nullptr) throw std::runtime_error{"Xvfb did not start: " + server_.err()};
  move_pointer(width - 1, height - 1);
}

Desktop::~Desktop() {
  XCloseDisplay(static_cast<Display*>(connection_));
  server_.signal(SIGTERM);
  server_.wait();
}

std::string Desktop::xdotool(const Words& arguments) {
  Words command{"timeout", "60", "xdotool"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Process process{command, {variable()}};
  if (process.wait() != 0) throw std::runtime_error{"xdotool " + arguments.front() + " failed: " + process.err()};
  return process.out();
}

std::string Desktop::adopt_window(const std::string& title) {
  std::string id = std::to_string(std::stoul(xdotool({"search", "--sync", "--onlyvisible", "--name", title})));
  xdotool({"windowmove", id, "0", "0", "windowfocus", id});
  return id;
}

void Desktop::move_pointer(int x, int y) { xdotool({"mousemove", std::to_string(x), std::to_string(y)}); }

void Desktop::click(int x, int y) {
  move_pointer(x, y);
  xdotool({"sleep", "0.3", "mousedown", "1", "sleep", "0.2", "mouseup", "1", "sleep", "0.3"});
}

int Desktop::count(Area area, const std::function<bool(Pixel)>& test) const {
  auto* display = static_cast<Display*>(connection_);
  XImage* image = XGetImage(display, DefaultRootWindow(display), area.x, area.y, static_cast<unsigned>(area.width),
                            static_cast<unsigned>(area.height), AllPlanes, ZPixmap);
  int passed = 0;
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      const auto bits = static_cast<int>(XGetPixel(image, x, y) & 0xFFFFFFU);
      passed += test({bits >> 16, (bits >> 8) & 0xFF, bits & 0xFF}) ? 1 : 0;
    }
  }
  XDestroyImage(image);
  return passed;
}

}  // namespace statelens::testing
