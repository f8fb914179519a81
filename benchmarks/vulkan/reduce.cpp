// What does it cost to update a few sums with atomics, compared with a reduction?
#include <cmath>
#include <cstring>

#include "vulkan/support/checks.hpp"
#include "workloads/reduce_rules.hpp"

namespace contend::bench::vulkan::reduce_family {
namespace {

struct Reduce : Workload {
  explicit Reduce(const Axes& axes) : errors(make_errors(axes.number("n"))) {
    items = errors.size();
    bytes = 4 * items;
    if (items <= kMostUnderLock) placements = kPlacements;
  }

  std::vector<float> make_errors(i64 n) {
    std::vector<float> made(n);
    for (i64 i = 0; i < n; ++i) {
      made[i] = static_cast<float>(error_of(i));
      expected = expected + Figures{std::abs(made[i]), made[i] * made[i], 1};
    }
    return made;
  }

  void reset() override { total.poison(); }

  Check verify() override {
    Figures found{};
    std::memcpy(&found, total.to_host().data(), sizeof(found));
    return check_figures(found, expected);
  }

  Figures expected{};
  Words errors;
  Words total{sizeof(Figures) / 4, kContended};
};

enum Adders { kByThread, kByWarp, kByBlock };  // as in reduce/sums.comp

Launch adding(Reduce& w, Adders adders, bool native, i64 n) {
  constexpr int kThreads = 256;
  constexpr int kLeastSubgroup = 8;  // of a GPU
  const Kernel kernel(native ? "sums.native" : "sums.cas_loop", kThreads, kThreads / 4 * 8,
                      {adders});
  const auto groups_for = [=](i64 count) {
    return adders == kByBlock ? std::min<i64>(kernel.groups_for(count / 16), 8 * gpu().units)
                              : kernel.groups_for(count);
  };
  const i64 adds =
      adders == kByBlock ? groups_for(n) : n / (adders == kByWarp ? kLeastSubgroup : 1);
  if (!native && adds > kMostUnderLock)
    throw Skip("so many compare-and-swap loops on one word would take too long");
  const auto add = in_pieces(n, kThreads, [=, &w](i64 first, i64 end) {
    kernel.dispatch_whole(groups_for(end - first), {w.errors, w.total}, {first, end});
  });
  return {[=, &w] {
    w.total.clear();
    add();
  }};
}

// Few devices have atomic adds of doubles. On the others the row says that they are emulated.
auto by(Adders adders) {
  return [=](Reduce& w) {
    Launch launch = adding(w, adders, gpu().adds_doubles, w.items);
    if (!gpu().adds_doubles) launch.detail = {{"implementation", "emulated"}};
    return launch;
  };
}

const auto declared =
    Declare<Reduce>(
        {.name = "reduce",
         .question =
             "What does it cost to update a few sums with atomics, compared with a reduction?",
         .unit = "us",
         .item = "error",
         .peer = "global",
         .backend = "vulkan"})
        .strategy(as_plain({"global", "Three atomics per invocation, one for each sum"}),
                  by(kByThread))
        .strategy({"cas_loop", "Like global, with a compare-and-swap loop for each sum"},
                  [](Reduce& w) { return adding(w, kByThread, false, w.items); })
        .strategy(
            {"warp_sum", "Sums within each subgroup, and then issues three atomics per subgroup"},
            by(kByWarp))
        .strategy({"block_sum",
                   "Sums many values per invocation, then within each workgroup, and then issues "
                   "three atomics per workgroup"},
                  by(kByBlock))
        .settable({{"n", 1, 1 << 26}})
        .fault("drops_the_last_error",
               [](Reduce& w) { return adding(w, kByBlock, false, w.items - 1); })
        .sweep({"An input small enough for the compare-and-swap loop", Preset::quick,
                cross({{"n", {kMostUnderLock}}})})
        .sweep({.title = "Larger inputs, without the compare-and-swap loop",
                .inputs = cross({{"n", {1 << 16, 1 << 20, 1 << 23}}}),
                .strategies = {"global", "warp_sum", "block_sum"},
                .along = "n"});

}  // namespace
}  // namespace contend::bench::vulkan::reduce_family
