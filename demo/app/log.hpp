// The demo's messages, which go to standard error. It keeps spdlog's weight out of the files that only say something.
#pragma once

#include <string_view>

namespace demo {

/// Makes standard error spdlog's default.
void start_logging();
void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace demo
