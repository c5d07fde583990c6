#include "app/log.hpp"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

namespace demo {

void start_logging() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("demo"));
  spdlog::set_pattern("%H:%M:%S.%e %^%-5l%$ %v");
}

void log_info(std::string_view message) { spdlog::info("{}", message); }
void log_warning(std::string_view message) { spdlog::warn("{}", message); }
void log_error(std::string_view message) { spdlog::error("{}", message); }

}  // namespace demo
