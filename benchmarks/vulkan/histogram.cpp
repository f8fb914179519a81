// How should keys be counted, and what do collisions cost?
#include "vulkan/support/inputs.hpp"

namespace contend::bench::vulkan::histogram_family {
namespace {

struct Histogram : Workload {
  explicit Histogram(const Axes& axes)
      : Histogram(axes, make_keys(axes, axes.number("n"), axes.number("bins"))) {}

  Histogram(const Axes& axes, const std::vector<u32>& made)
      : keys(made),
        key_sum(sum_of_vectors(made)),
        expected(axes.number("bins")),
        counts(axes.number("bins"), kContended) {
    for (const u32 key : made) ++expected[key];
    items = keys.size();
    bytes = 4 * items;
    if (counts.size() > 256) placements = kPlacements;
  }

  void reset() override { counts.poison(); }
  Check verify() override { return check_equal(counts, expected, "bins"); }

  Words keys;
  u32 key_sum;
  std::vector<u32> expected;
  Words counts;
};

// As many workgroups as a unit of 2,048 invocations holds at once.
Launch counting(Histogram& w, const std::string& variant, i64 n) {
  const bool in_shared = variant.starts_with("shared");
  const int threads = in_shared ? gpu().most_threads : 256;
  const Kernel kernel("histogram." + variant, threads, in_shared ? w.counts.size() : 1);
  const i64 groups = std::min<i64>(kernel.groups_for(n), gpu().units * 2048 / threads);
  return {[=, &w] {
    w.counts.clear();
    kernel.dispatch(groups, {w.keys, w.counts}, {n});
  }};
}

auto with(const char* variant) {
  return [=](Histogram& w) { return counting(w, variant, w.items); };
}

Launch tuned(Histogram& w) {
  return counting(w, w.counts.bytes() <= gpu().shared_bytes ? "shared_wide" : "leader_merged",
                  w.items);
}

Inputs words(const Axis& bins) {
  return cross({{"type", {"u32"}},
                bins,
                {"keys", {"uniform", "zipf", "sorted", "one_bin"}},
                {"n", {1 << 26}}});
}

const auto declared =
    Declare<Histogram>({.name = "histogram",
                        .question = "How should keys be counted, and what do collisions cost?",
                        .unit = "GB/s",
                        .item = "key",
                        .peer = "global",
                        .backend = "vulkan"})
        .strategy(as_plain({"global", "One global atomic per key"}), with("global"))
        .strategy({"warp_merged", "One global atomic per distinct key in a subgroup"},
                  with("warp_merged"))
        .strategy({"shared", "A copy per workgroup in shared memory, one key per load"},
                  with("shared"))
        .strategy(in_library({"shared_wide", "The same, with four 16-byte loads in flight"}),
                  with("shared_wide"))
        .strategy(as_tuned({"tuned",
                            "shared_wide where the bins fit; else global, with the lanes that have "
                            "the first lane's key merged"}),
                  tuned)
        .strategy(ceiling_strategy(),
                  [](Histogram& w) { return stream_ceiling(w.keys, w.key_sum, w.counts.bytes()); })
        .settable({{"bins", 1, 1 << 24}, {"keys"}, {"n", 4, 1 << 28, 1 << 18}})
        .fault("drops_the_last_key",
               [](Histogram& w) { return counting(w, "global", w.items - 1); })
        .sweep({"The twenty cases",
                Preset::quick,
                words({"bins", {256, 2048, 16384, 65536, 1 << 20}}),
                {"global", "warp_merged", "tuned", "ceiling"}})
        .sweep({"The ladder where the bins fit in shared memory",
                Preset::quick,
                words({"bins", {256, 2048}}),
                {"global", "warp_merged", "shared", "shared_wide", "tuned"}});

}  // namespace
}  // namespace contend::bench::vulkan::histogram_family
