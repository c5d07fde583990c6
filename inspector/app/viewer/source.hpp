// What the viewer shows: a file, or a game in another process.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "statelens/live/session.hpp"

namespace statelens {
class Inspector;
}

namespace statelens::app {

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] virtual Session& session() = 0;
  /// For the window's title.
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::vector<FileAction> actions() = 0;

  /// Called once a frame, before drawing. An error sends the viewer back to its start page, which shows it.
  virtual Status update() { return {}; }
  /// Draws what goes above the panel. False hides the panel, as while a file loads.
  virtual bool draw_header(Inspector& /*inspector*/) { return true; }
  /// While it is true the viewer draws without pause; otherwise it waits for input.
  [[nodiscard]] virtual bool is_changing() const { return true; }
  /// Whether it is known to be there, and so can take the place of what is on show.
  [[nodiscard]] virtual bool has_opened() const { return opened_file().has_value(); }
  /// For the list of recent files, once it has opened.
  [[nodiscard]] virtual std::optional<std::filesystem::path> opened_file() const { return std::nullopt; }
};

}  // namespace statelens::app
