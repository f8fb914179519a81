#include "own/host.hpp"

#include <memory>

#include "host/input.hpp"

namespace contend::bench {
namespace {

// The counts of a user's strategy, between guards.
class GuardedCounts {
 public:
  explicit GuardedCounts(std::int64_t bins) : bins_(bins), words_(bins + 2 * kGuards, kGuard) {}

  Count* data() { return words_.data() + kGuards; }

  Check check_guards() {
    for (std::int64_t distance = 0; distance < kGuards; ++distance) {
      for (const std::int64_t index : {bins_ + distance, -1 - distance}) {
        if (data()[index] != kGuard) return wrote_outside(index, bins_, sizeof(Count));
      }
    }
    return {};
  }

 private:
  static constexpr std::int64_t kGuards = 512;
  static constexpr Count kGuard = 0xA5A5A5A5A5A5A5A5;

  std::int64_t bins_;
  std::vector<Count> words_;
};

Launch on_every_thread(Host& w, const std::function<void(const HostInput&)>& call) {
  const std::int64_t bins = std::ssize(w.counts);
  const auto counts = std::make_shared<GuardedCounts>(bins);
  const auto run = [=, &w] {
    std::fill_n(counts->data(), bins, 0);
    w.on_each_share([&](int thread, const std::uint16_t* key, const std::uint16_t* end) {
      call({key, end - key, counts->data(), bins, thread, w.threads});
    });
  };
  const auto verify = [=, &w] {
    std::copy_n(counts->data(), bins, w.counts.begin());
    const Check guards = counts->check_guards();
    return guards.failed() ? guards : w.verify();
  };
  return {.run = run, .verify = verify};
}

}  // namespace

Added add_host(const Own& own, std::function<void(const HostInput&)> call) {
  return add_strategy<Host>("host", own,
                            [call = std::move(call)](Host& w) { return on_every_thread(w, call); });
}

}  // namespace contend::bench
