// The traces that were opened last, kept between runs.
#pragma once

#include <filesystem>
#include <vector>

namespace statelens::app {

class RecentFiles {
 public:
  /// With an empty folder, nothing is kept.
  explicit RecentFiles(const std::filesystem::path& settings_folder);

  void add(const std::filesystem::path& file);
  /// The latest first, and only those that existed when the list was read.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  void load();

  std::filesystem::path list_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace statelens::app
