// A few threads that share out a range.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace demo::crowd {

class Workers {
 public:
  using Job = std::function<void(std::size_t index)>;

  Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// Calls `job` for each index below `count`, and returns when all are done.
  void run(std::size_t count, const Job& job);

 private:
  void work(std::size_t worker, std::size_t workers);

  std::mutex mutex_;
  std::condition_variable started_;
  std::condition_variable finished_;
  /// Null tells the threads to end.
  const Job* job_ = nullptr;
  std::size_t count_ = 0;
  std::size_t busy_ = 0;
  std::uint64_t round_ = 0;
  std::vector<std::thread> threads_;
};

}  // namespace demo::crowd
