// Text as people save it, and text made safe to show. Not API: it is installed because the inspector's sources need it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "statelens/model/result.hpp"

namespace statelens {

/// UTF-8 with `\n` line ends, from UTF-8 or UTF-16 with or without a byte-order mark, and any line ends.
[[nodiscard]] Result<std::string> decode_text(std::string_view bytes);
/// Reads and decodes a file of up to 16 MiB. The error names the file and the cause.
[[nodiscard]] Result<std::string> read_text_file(const std::filesystem::path& path);

/// With U+FFFD for each byte that is not part of valid UTF-8.
[[nodiscard]] std::string valid_utf8(std::string_view text);
/// Valid UTF-8 on one line, with control characters written as `\n` or `\x1b`.
[[nodiscard]] std::string printable(std::string_view text);
/// `printable`, in double quotes, for a message.
[[nodiscard]] std::string in_quotes(std::string_view text);
/// The longest start of `text` that fits in `bytes` without splitting a character.
[[nodiscard]] std::string_view clipped(std::string_view text, std::size_t bytes) noexcept;

/// Paths to and from UTF-8, on Windows too.
[[nodiscard]] std::filesystem::path to_path(std::string_view utf8);
[[nodiscard]] std::string to_utf8(const std::filesystem::path& path);

}  // namespace statelens
