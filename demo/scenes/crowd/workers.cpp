#include "scenes/crowd/workers.hpp"

#include <algorithm>

namespace demo::crowd {

Workers::Workers() {
  const std::size_t workers = std::clamp(std::thread::hardware_concurrency(), 2U, 4U);
  for (std::size_t worker = 0; worker < workers; ++worker) threads_.emplace_back(&Workers::work, this, worker, workers);
}

Workers::~Workers() {
  {
    const std::lock_guard lock{mutex_};
    job_ = nullptr;
    ++round_;
  }
  started_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::run(std::size_t count, const Job& job) {
  std::unique_lock lock{mutex_};
  job_ = &job;
  count_ = count;
  busy_ = threads_.size();
  ++round_;
  started_.notify_all();
  finished_.wait(lock, [this] { return busy_ == 0; });
}

void Workers::work(std::size_t worker, std::size_t workers) {
  std::unique_lock lock{mutex_};
  for (std::uint64_t rounds_done = 0;; ++rounds_done) {
    started_.wait(lock, [&] { return round_ > rounds_done; });
    if (job_ == nullptr) return;
    lock.unlock();
    for (std::size_t index = count_ * worker / workers; index < count_ * (worker + 1) / workers; ++index)
      (*job_)(index);
    lock.lock();
    if (--busy_ == 0) finished_.notify_one();
  }
}

}  // namespace demo::crowd
