// The strategies of the `histogram` family on Vulkan.
#include "histogram/family.hpp"
#include "support/vulkan/checks.hpp"
#include "support/vulkan/host_keys.hpp"

namespace contend::bench::vulkan::histogram_family {
namespace {

using namespace bench::histogram_family;

struct Histogram : Workload {
  explicit Histogram(const Axes& axes)
      : Histogram(axes, make_keys(axes, axes.number("n"), axes.number("bins"))) {}

  Histogram(const Axes& axes, const HostWords& made)
      : keys(made),
        key_sum(sum_of_vectors(made)),
        expected(count_keys(made, axes.number("bins"))),
        counts(axes.number("bins"), kContended) {
    items = keys.size();
    bytes = 4 * items;
    if (counts.size() > 256) placements = kPlacements;
  }

  void reset() override { counts.poison(); }
  Check verify() override { return check_equal(counts, expected, "bins"); }

  Words keys;
  u32 key_sum;
  Words expected;
  Words counts;
};

// As many workgroups as a unit of 2,048 invocations holds at once.
Launch counting(Histogram& w, const std::string& variant, i64 n, i64 shared_words = 1,
                i64 windows = 1) {
  const int threads = variant == "global" || variant == "warp_merged" ? 256 : gpu().most_threads;
  const Kernel kernel("histogram." + variant, threads, shared_words);
  const i64 fit = std::max<i64>(1, gpu().units * 2048 / threads / windows);
  const auto count = in_pieces(n, 4096, [=, &w](i64 first, i64 end) {
    const i64 groups = std::min(kernel.groups_for(end - first), fit) * windows;
    kernel.dispatch_whole(groups, {w.keys, w.counts}, {first, end, windows});
  });
  return {[=, &w] {
    w.counts.clear();
    count();
  }};
}

auto with(const char* variant) {
  return [=](Histogram& w) { return counting(w, variant, w.items); };
}

auto with_a_copy(const char* variant) {
  return [=](Histogram& w) { return counting(w, variant, w.items, w.counts.size()); };
}

i64 shared_words() { return static_cast<i64>(gpu().shared_bytes / 4); }
i64 windows_for(const Histogram& w) { return (w.counts.size() - 1) / shared_words() + 1; }

Launch in_windows(Histogram& w) {
  const i64 windows = windows_for(w);
  return counting(w, "shared_windows", w.items, (w.counts.size() - 1) / windows + 1, windows);
}

Launch cached(Histogram& w) {
  return counting(w, "hot_cache", w.items,
                  static_cast<i64>(std::bit_floor(gpu().shared_bytes / 4)));
}

Launch tuned(Histogram& w) {
  constexpr i64 kMostWindows = 8;  // each reads all the keys
  if (windows_for(w) == 1) return with_a_copy("shared_wide")(w);
  return windows_for(w) <= kMostWindows ? in_windows(w) : cached(w);
}

const auto declared =
    Declare<Histogram>(asking(kQuestion, {.peer = "global", .backend = "vulkan"}))
        .strategy(described_as(kGlobal,
                               "One global atomic per key. The driver may combine a subgroup's "
                               "atomics if its keys are all equal."),
                  with("global"))
        .strategy({.name = "warp_merged",
                   .about = "One global atomic per distinct key in a subgroup",
                   .title = "merged per warp"},
                  with("warp_merged"))
        .strategy(kShared, with_a_copy("shared"))
        .strategy(kSharedWide, with_a_copy("shared_wide"))
        .strategy(as_tuned({.name = "tuned",
                            .about = "Uses shared_wide if the bins fit in shared memory. Otherwise "
                                     "it splits them into up to eight parts that fit or, with "
                                     "still more bins, counts only the frequent keys there.",
                            .title = "Contend's shader"}),
                  tuned)
        .strategy(ceiling_strategy(),
                  [](Histogram& w) { return stream_ceiling(w.keys, w.key_sum, w.counts.bytes()); })
        .settable({{"bins", 1, 1 << 24}, {"keys"}, {"n", 4, 1 << 28, 1 << 18}})
        .fault("drops_the_last_key",
               [](Histogram& w) { return counting(w, "global", w.items - 1); })
        .sweeps(vulkan_sweeps());

}  // namespace
}  // namespace contend::bench::vulkan::histogram_family
