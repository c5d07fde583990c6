// A new file that takes its real name in one step, so that a failure never harms the file that had that name.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

#include "trace/file.hpp"

namespace statelens::detail {

/// Removed again unless it is published. Errors hold only the cause.
class Draft {
 public:
  static Result<Draft> beside(const std::filesystem::path& path);
  Draft(Draft&& other) noexcept;
  ~Draft();

  [[nodiscard]] File& file() noexcept { return file_; }
  /// Where it is going, with links followed.
  [[nodiscard]] const std::filesystem::path& target() const noexcept { return target_; }
  /// The file stays open.
  Status publish();

 private:
  Draft(File file, std::filesystem::path temporary, std::filesystem::path target);

  File file_;
  std::filesystem::path temporary_;
  std::filesystem::path target_;
};

/// Gives `path` what `write` wrote, or leaves it as it was. The error names the file.
Status replace_file(const std::filesystem::path& path, const std::function<Status(File&)>& write);
Status replace_text_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

/// `cannot write "path": cause`.
[[nodiscard]] Error file_error(std::string_view verb, const std::filesystem::path& path, const Error& cause);

/// Differs between calls and between processes. Not for secrets.
[[nodiscard]] std::uint32_t unique_number() noexcept;

}  // namespace statelens::detail
