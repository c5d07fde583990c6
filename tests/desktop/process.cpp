#include "desktop/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace statelens::testing {

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(20ms);
  }
  return true;
}

Scratch::Scratch() {
  std::string name = (std::filesystem::temp_directory_path() / "statelens-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot make " + name};
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view bytes) const {
  std::ofstream{path(name), std::ios::binary} << bytes;
  return path(name);
}

std::string Scratch::read(std::string_view name) const {
  std::ostringstream bytes;
  bytes << std::ifstream{path(name), std::ios::binary}.rdbuf();
  return bytes.str();
}

Process::Process(const Words& command, const Words& environment) {
  Words words{"/usr/bin/env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "XDG_CONFIG_HOME=" + scratch_.path()};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const std::string out = scratch_.path("out");
  const std::string err = scratch_.path("err");

  id_ = fork();
  if (id_ < 0) throw std::runtime_error{"cannot start " + command.front()};
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(open(out.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDOUT_FILENO);
  dup2(open(err.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDERR_FILENO);
  execv(arguments[0], arguments.data());
  _exit(127);
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

int Process::wait() {
  if (id_ > 0) waitpid(id_, &status_, 0);
  id_ = 0;
  return WIFSIGNALED(status_) ? 128 + WTERMSIG(status_) : WEXITSTATUS(status_);
}

void Process::signal(int number) const {
  if (id_ > 0) kill(id_, number);
}

}  // namespace statelens::testing
