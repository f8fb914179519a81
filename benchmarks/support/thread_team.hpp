// CPU threads that exist before the timing starts, and all run one function on command.
#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace contend::bench {

class ThreadTeam {
 public:
  // The caller is member 0. The others spin between jobs, so that all start together.
  explicit ThreadTeam(int size);
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam();

  // Returns once every member has run `job(member)`.
  void run(const std::function<void(int)>& job);

 private:
  void serve(int member);

  const std::function<void(int)>* job_ = nullptr;  // null tells the members to leave
  alignas(128) std::atomic<unsigned> generation_{0};
  alignas(128) std::atomic<std::size_t> working_{0};
  std::vector<std::thread> threads_;
};

}  // namespace contend::bench
