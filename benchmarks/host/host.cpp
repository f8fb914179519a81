// What does the same contention cost on this machine's CPU?
#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "harness/family.hpp"
#include "host/input.hpp"

namespace contend::bench {
namespace {

// Two cache lines of 64 bytes, because many CPUs fetch lines in pairs.
constexpr int kPaddedStride = 128 / sizeof(Count);

// Relaxed: the counts are read only after the team has finished.
void add(Count& count, Count amount) {
  std::atomic_ref<Count>(count).fetch_add(amount, std::memory_order_relaxed);
}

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
  return {.title = title,
          .preset = Preset::quick,
          .inputs = cross({{"bins", {bins}}, {"cpu_threads", {1, 2, 4, 8}}, {"n", {1 << 18}}}),
          .strategies = std::move(strategies),
          .along = "cpu_threads"};
}

std::string refusal(const std::string& strategy, const Axes& axes) {
  if ((strategy == "false_sharing" || strategy == "padded") && axes.number("bins") > 1)
    return "it applies only to a single counter";
  if (strategy == "false_sharing" && axes.number("cpu_threads") > 8)
    return "one cache line holds only 8 counters";
  return {};
}

const auto declared =
    Declare<Host>({.name = "host",
                   .question = "What does the same contention cost on this machine's CPU?",
                   .unit = "Mop/s",
                   .item = "update",
                   .peer = "atomic",
                   .processor = Processor::cpu})
        .strategy({.name = "atomic",
                   .about = "A relaxed std::atomic_ref add on the shared count",
                   .title = "std::atomic_ref"},
                  shared_atomics)
        .strategy(
            {.name = "mutex", .about = "A plain add under one std::mutex", .title = "std::mutex"},
            under_mutex)
        .strategy({.name = "false_sharing",
                   .about = "One atomic counter per thread, all in one cache line",
                   .title = "counters in one cache line"},
                  own_counters<1>)
        .strategy({.name = "padded",
                   .about = "One atomic counter per thread, 128 bytes apart",
                   .title = "padded counters"},
                  own_counters<kPaddedStride>)
        .strategy({.name = "private",
                   .about = "One private histogram per thread, added up at the end",
                   .title = "copy per thread"},
                  private_copies)
        .settable({{"bins", 1, 1 << 16}, {"cpu_threads", 1, 1024}, {"n", 1, 1 << 28}}, refusal)
        .fault("loses_one_update", lose_one_update)
        .sweep(by_threads("One counter", 1, {"atomic", "mutex", "false_sharing", "padded"}))
        .sweep(by_threads("A histogram", 256, {"atomic", "mutex", "private"}));

}  // namespace
}  // namespace contend::bench
