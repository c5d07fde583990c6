// A watched or tunable value.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>

// First, or GCC warns that EventKind::Value shadows the alias below.
#include "statelens/model/kinds.hpp"

namespace statelens {

/// Two to four floats. The unused ones are zero.
struct Vector {
  std::array<float, 4> components{};
  std::uint8_t size = 2;
  bool is_colour = false;

  friend bool operator==(const Vector&, const Vector&) = default;
};

using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string, Vector>;

/// The same in every locale: `true`, `42`, `0.5`, the text itself, `(1, 0.5, 0)`.
[[nodiscard]] std::string to_text(const Value& value);

}  // namespace statelens
