// Real programs, started from a test.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace statelens::testing {

using Words = std::vector<std::string>;

/// Polls until `condition` holds. False if it has not within a time that only a fault would take.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// A new folder that is removed afterwards.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(std::string_view name = "") const { return (folder_ / name).string(); }
  /// Returns the file's path.
  [[nodiscard]] std::string write(std::string_view name, std::string_view bytes) const;
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  std::filesystem::path folder_;
};

/// It starts with no display and with a settings folder of its own, and is killed if it outlives this.
class Process {
 public:
  /// `environment` holds NAME=VALUE words.
  explicit Process(const Words& command, const Words& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// The exit status, or 128 plus the signal that ended it.
  int wait();
  void signal(int number) const;
  /// What it has written so far.
  [[nodiscard]] std::string out() const { return scratch_.read("out"); }
  [[nodiscard]] std::string err() const { return scratch_.read("err"); }

 private:
  Scratch scratch_;
  int id_ = 0;  ///< Zero once it has ended.
  int status_ = 0;
};

}  // namespace statelens::testing
