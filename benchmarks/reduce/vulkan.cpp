// The strategies of the `reduce` family on Vulkan.
#include <cmath>
#include <cstring>

#include "reduce/family.hpp"
#include "reduce/rules.hpp"
#include "support/vulkan/checks.hpp"

namespace contend::bench::vulkan::reduce_family {
namespace {

using namespace bench::reduce_family;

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
    Declare<Reduce>(asking(kQuestion, {.peer = "global", .backend = "vulkan"}))
        .strategy(kGlobal, by(kByThread))
        .strategy({.name = "cas_loop",
                   .about = "Like global, with a compare-and-swap loop for each sum",
                   .title = "compare-and-swap loop"},
                  [](Reduce& w) { return adding(w, kByThread, false, w.items); })
        .strategy(kWarpSum, by(kByWarp))
        .strategy(kBlockSum, by(kByBlock))
        .settable({{"n", 1, 1 << 26}})
        .fault("drops_the_last_error",
               [](Reduce& w) { return adding(w, kByBlock, false, w.items - 1); })
        .sweeps(vulkan_sweeps());

}  // namespace
}  // namespace contend::bench::vulkan::reduce_family
