// Makes what `Event::data` holds. The bytes are the same on every platform, and are stored as they are.
#pragma once

#include <string>

#include "statelens/model/payload.hpp"

namespace statelens {

[[nodiscard]] std::string encode(const Identity& identity);
[[nodiscard]] std::string encode(const GapData& gap);
[[nodiscard]] std::string encode(const SnapshotData& snapshot);
[[nodiscard]] std::string encode(const ValueData& value);
[[nodiscard]] std::string encode(const CommandData& command);

}  // namespace statelens
