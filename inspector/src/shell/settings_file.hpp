// The file in which the host has asked for the settings to be kept.
#pragma once

#include <filesystem>

#include "common/panel.hpp"

namespace statelens::ui {

class SettingsFile {
 public:
  Status open(const std::filesystem::path& file, Panel& panel);
  /// Does nothing unless a file is open. A failure is reported once.
  void save_if_changed(Panel& panel);

 private:
  std::filesystem::path file_;
  Settings saved_;
  bool failed_ = false;
};

}  // namespace statelens::ui
