#include "program/advise/keyfile/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace contend::bench::keyfile {

void for_each_task(std::size_t count, const char* step, const KeyProgress& progress,
                   const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](bool reports) {
    // Relaxed: the counter only hands out numbers, and the futures publish the results.
    for (std::size_t at; (at = next.fetch_add(1, std::memory_order_relaxed)) < count;) {
      if (reports) progress(step, static_cast<double>(at) / static_cast<double>(count));
      task(at);
    }
  };
  static const std::size_t cores = std::thread::hardware_concurrency();
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min({count, cores, kMostThreads})) {
    others.push_back(std::async(std::launch::async, work, false));
  }
  work(progress && count > 1);
  for (auto& other : others) other.get();
}

}  // namespace contend::bench::keyfile
