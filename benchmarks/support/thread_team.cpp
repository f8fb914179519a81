#include "support/thread_team.hpp"

namespace contend::bench {

ThreadTeam::ThreadTeam(int size) {
  for (int member = 1; member < size; ++member) threads_.emplace_back([=, this] { serve(member); });
}

ThreadTeam::~ThreadTeam() {
  job_ = nullptr;
  generation_.fetch_add(1, std::memory_order_release);
  for (std::thread& thread : threads_) thread.join();
}

// Release and acquire on `generation_` hand the job out, and on `working_` its results back.
void ThreadTeam::run(const std::function<void(int)>& job) {
  job_ = &job;
  working_.store(threads_.size(), std::memory_order_relaxed);
  generation_.fetch_add(1, std::memory_order_release);
  job(0);
  while (working_.load(std::memory_order_acquire) != 0) std::this_thread::yield();
}

void ThreadTeam::serve(int member) {
  for (unsigned done = 0;; ++done) {
    while (generation_.load(std::memory_order_acquire) == done) std::this_thread::yield();
    if (job_ == nullptr) return;
    (*job_)(member);
    working_.fetch_sub(1, std::memory_order_release);
  }
}

}  // namespace contend::bench
