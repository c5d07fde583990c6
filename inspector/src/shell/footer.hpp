// The bottom of the panel, empty while all is well: notices, warnings, and what the debugger is overriding.
#pragma once

#include <string>
#include <vector>

#include "common/panel.hpp"

namespace statelens::ui {

class Footer {
 public:
  /// Decides what there is to show, and returns the height that it needs.
  float prepare(const Panel& panel);
  void draw(Panel& panel);

 private:
  [[nodiscard]] std::vector<std::string> warning_lines() const;
  void draw_warnings();

  std::vector<std::string> warnings_;
  bool warnings_folded_ = false;
  std::uint64_t notice_serial_ = 0;
  bool notice_shows_ = false;
  double notice_until_ = 0;
};

}  // namespace statelens::ui
