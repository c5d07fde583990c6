// Runs a program to its end.
#pragma once

#include "desktop/process.hpp"
#include "support/programs.hpp"

namespace statelens::testing {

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
