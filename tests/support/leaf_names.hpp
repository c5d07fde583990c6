// Shorter expectations for nested machines.
#pragma once

#include <string>
#include <vector>

namespace statelens::testing {

/// Turns `Enter Alive/Moving/Run` into `Enter Run`.
inline std::vector<std::string> leaf_names(std::vector<std::string> lines) {
  for (std::string& line : lines) {
    const std::size_t slash = line.rfind('/');
    if (slash != std::string::npos) line.erase(line.find(' ') + 1, slash - line.find(' '));
  }
  return lines;
}

}  // namespace statelens::testing
