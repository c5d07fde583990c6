// Runs a program to its end.
#pragma once

#include "desktop/process.hpp"

namespace statelens::testing {

inline constexpr const char* statelens_program = STATELENS_BIN_DIR "/statelens";

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};

inline Ran run(const Words& command, const Words& environment = {}) {
  Process process(command, environment);
  const int status = process.wait();
  return {status, process.out(), process.err()};
}

inline Ran run_statelens(Words arguments) {
  arguments.insert(arguments.begin(), statelens_program);
  return run(arguments);
}

}  // namespace statelens::testing
