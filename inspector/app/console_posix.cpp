#include <cerrno>
#include <csignal>

#include "console.hpp"

namespace statelens::app {

void prepare_standard_output() { std::signal(SIGPIPE, SIG_IGN); }

bool is_closed_pipe(int error_number) { return error_number == EPIPE; }

std::vector<std::string> command_line_words(int count, char** words) {
  return {words + (count > 0 ? 1 : 0), words + count};
}

}  // namespace statelens::app
