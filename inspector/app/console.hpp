// The process's arguments and standard output. It has a POSIX and a Win32 half.
#pragma once

#include <string>
#include <vector>

namespace statelens::app {

/// Makes standard output pass bytes unchanged, and report a closed pipe as an error rather than end the process.
void prepare_standard_output();
[[nodiscard]] bool is_closed_pipe(int error_number);

/// In UTF-8, without the program's name.
[[nodiscard]] std::vector<std::string> command_line_words(int count, char** words);

}  // namespace statelens::app
