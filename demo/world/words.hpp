// Words as people type them.
#pragma once

#include <algorithm>
#include <string_view>

namespace demo {

/// Equal but for the case of ASCII letters, whatever the locale.
[[nodiscard]] inline bool same_word(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](char x, char y) { return lower(x) == lower(y); });
}

}  // namespace demo
