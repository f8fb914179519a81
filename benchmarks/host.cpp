// What does the same contention cost on this machine's CPU?
#include <algorithm>
#include <atomic>
#include <mutex>
#include <random>
#include <vector>

#include "harness/family.hpp"
#include "harness/system.hpp"
#include "support/thread_team.hpp"

namespace contend::bench {
namespace {

using Count = std::uint64_t;

// Two cache lines of 64 bytes, because many CPUs fetch lines in pairs.
constexpr int kPaddedStride = 128 / sizeof(Count);

// Relaxed: the counts are read only after the team has finished.
void add(Count& count, Count amount) {
  std::atomic_ref<Count>(count).fetch_add(amount, std::memory_order_relaxed);
}

int team_size(const Axes& axes) {
  const auto wanted = static_cast<int>(axes.number("cpu_threads"));
  if (wanted > usable_cpus()) {
    throw Skip("needs " + std::to_string(wanted) + " CPU threads, and this process may use " +
               std::to_string(usable_cpus()));
  }
  return wanted;
}

// Counts `n` keys into `bins` bins. A shared counter is the case of one bin.
struct Host : Workload {
  explicit Host(const Axes& axes)
      : threads(team_size(axes)),
        keys(axes.number("n")),
        expected(axes.number("bins")),
        counts(expected.size()),
        team(threads) {
    items = axes.number("n");
    contenders = threads;
    cache = Cache::warm;
    timing = Timing::host;
    std::mt19937 random(1);
    for (std::uint16_t& key : keys) ++expected[key = random() % expected.size()];
  }

  void reset() override { std::fill(counts.begin(), counts.end(), ~Count{0} / 2); }

  Check verify() override {
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
      Check bin_check = check_figure("bin " + std::to_string(bin), counts[bin], expected[bin]);
      if (bin_check.failed()) return bin_check;
    }
    return {};
  }

  // Clears the counts, and runs `job(member, its first key, its end)` on every thread.
  template <class Job>
  void share_keys(Job job) {
    std::fill(counts.begin(), counts.end(), 0);
    team.run([&](int member) {
      job(member, keys.data() + items * member / threads,
          keys.data() + items * (member + 1) / threads);
    });
  }

  int threads;
  std::vector<std::uint16_t> keys;
  std::vector<Count> expected;
  std::vector<Count> counts;
  ThreadTeam team;
};

Launch shared_atomics(Host& w) {
  return {[&w] {
    w.share_keys([counts = w.counts.data()](int, auto key, auto end) {
      for (; key != end; ++key) add(counts[*key], 1);
    });
  }};
}

Launch under_mutex(Host& w) {
  return {[&w] {
    std::mutex mutex;
    w.share_keys([&](int, auto key, auto end) {
      for (; key != end; ++key) {
        const std::lock_guard<std::mutex> hold(mutex);
        ++w.counts[*key];
      }
    });
  }};
}

// Each thread has its own atomic counter, `kStride` counters from the next.
template <int kStride>
Launch own_counters(Host& w) {
  struct alignas(128) Line {
    Count counts[kPaddedStride];
  };
  const auto lines = std::make_shared<std::vector<Line>>(w.threads);
  return {.run =
              [&w, lines] {
                w.share_keys([&](int member, auto key, auto end) {
                  const int slot = member * kStride;
                  Count& own = (*lines)[slot / kPaddedStride].counts[slot % kPaddedStride];
                  own = 0;
                  for (; key != end; ++key) add(own, 1);
                  add(w.counts[0], own);
                });
              },
          .temp_bytes = lines->size() * sizeof(Line)};
}

Launch private_copies(Host& w) {
  const std::size_t stride = w.counts.size() + kPaddedStride;
  const auto copies = std::make_shared<std::vector<Count>>(stride * w.threads);
  return {.run =
              [&w, copies, stride] {
                w.share_keys([&](int member, auto key, auto end) {
                  Count* own = copies->data() + member * stride;
                  std::fill_n(own, w.counts.size(), 0);
                  for (; key != end; ++key) ++own[*key];
                  for (std::size_t bin = 0; bin < w.counts.size(); ++bin)
                    add(w.counts[bin], own[bin]);
                });
              },
          .temp_bytes = copies->size() * sizeof(Count)};
}

Launch lose_one_update(Host& w) {
  return {[&w, right = shared_atomics(w)] {
    right.run();
    --w.counts[0];
  }};
}

Sweep by_threads(const char* title, std::int64_t bins, std::vector<std::string> strategies) {
  return {title, Preset::quick,
          cross({{"bins", {bins}}, {"cpu_threads", {1, 2, 4, 8}}, {"n", {1 << 18}}}),
          std::move(strategies), "cpu_threads"};
}

const auto declared =
    Declare<Host>({.name = "host",
                   .question = "What does the same contention cost on this machine's CPU?",
                   .unit = "Mop/s",
                   .item = "update",
                   .peer = "atomic",
                   .processor = Processor::cpu})
        .strategy({"atomic", "A relaxed std::atomic_ref add on the shared count"}, shared_atomics)
        .strategy({"mutex", "A plain add under one std::mutex"}, under_mutex)
        .strategy({"false_sharing", "An atomic counter a thread, all in one cache line"},
                  own_counters<1>)
        .strategy({"padded", "An atomic counter a thread, 128 bytes apart"},
                  own_counters<kPaddedStride>)
        .strategy({"private", "A plain histogram a thread, added up at the end"}, private_copies)
        .fault("loses_one_update", lose_one_update)
        .sweep(by_threads("One counter", 1, {"atomic", "mutex", "false_sharing", "padded"}))
        .sweep(by_threads("A histogram", 256, {"atomic", "mutex", "private"}));

}  // namespace
}  // namespace contend::bench
