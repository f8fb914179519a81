// The strategies of the `claim` family on Vulkan.
#include <bit>
#include <numeric>

#include "claim/family.hpp"
#include "support/vulkan/checks.hpp"
#include "support/vulkan/host_keys.hpp"

namespace contend::bench::vulkan::claim_family {
namespace {

using namespace bench::claim_family;

std::vector<u32> right_results(i64 targets, i64 work) {
  std::vector<u32> states(targets);
  std::iota(states.begin(), states.end(), 0);
  // Step by step over many targets, which a compiler can vectorise.
  in_parallel(targets, [&](i64 first, i64 end) {
    for (i64 step = 0; step < work; ++step) {
      for (i64 i = first; i < end; ++i) states[i] = churn(states[i], 1);
    }
  });
  return states;
}

// Each pixel's colour, and then its depth.
std::vector<u32> right_pixels(i64 pixels, i64 fragments) {
  std::vector<u32> words(2 * pixels, ~0U);
  for (u32 i = 0; i < fragments; ++i) {
    const std::size_t at = std::size_t{2} * random_below(7, i, pixels);
    if (shuffle_bits(i, 31) > words[at + 1]) continue;
    words[at] = random_bits(8, i);
    words[at + 1] = shuffle_bits(i, 31);
  }
  return words;
}

struct Claiming : Workload {
  explicit Claiming(const Axes& axes)
      : work(axes.number("work")),
        expected(right_results(axes.number("targets"), work)),
        flags(expected.size(), kContended),
        locks(flags.size(), kContended),
        results(flags.size(), kContended),
        effects(flags.size(), kContended),
        computed(axes.number("n") / 256, kContended) {
    items = axes.number("n");
    cache = Cache::warm;
    placements = kPlacements;
  }

  void reset() override {
    for (const Words* array : {&flags, &locks, &effects, &computed, &guard.waits}) array->clear();
    results.poison();
  }

  Check verify() override {
    Check check = check_every(effects, 1, 1, "targets' counts of effects");
    if (!check.failed()) check = check_equal(results, expected, "results");
    const std::vector<u32> counts = computed.to_host();
    check.counters["wasted_work"] =
        1 - static_cast<double>(flags.size()) / std::accumulate(counts.begin(), counts.end(), 0.0);
    return guard.unless_gave_up(check);
  }

  // Which invocations do the jobs is not known, and with two_kernels it is the last ones. So a
  // piece must be short even if all of its own do, at one step of one subgroup per unit at a time.
  void dispatch(Kernel kernel) const {
    const double steps = 2 * dispatch_limits().piece_seconds * steps_per_second() * gpu().units *
                         gpu().subgroup_size;
    kernel.most_groups_per_piece = std::llround(steps / 256 / static_cast<double>(work + 1));
    kernel.dispatch(items / 256, {flags, locks, results, effects, computed, guard.waits},
                    {std::countr_zero(u64(items)), flags.size(), work, patience});
  }

  static constexpr const char* kShader = "claims.";
  i64 work;
  Words expected, flags, locks, results, effects, computed;
  SpinGuard guard;
  i64 patience = SpinGuard::patience();
};

struct DepthTest : Workload {
  explicit DepthTest(const Axes& axes)
      : expected(right_pixels(axes.number("pixels"), axes.number("n"))),
        pixels(expected.size(), kContended),
        locks(axes.number("pixels"), kContended) {
    items = axes.number("n");
    cache = Cache::warm;
    placements = kPlacements;
  }

  void reset() override {
    pixels.fill(~0U);
    locks.clear();
    guard.waits.clear();
  }

  Check verify() override {
    return guard.unless_gave_up(check_equal(pixels, expected, "colours and depths"));
  }

  void dispatch(const Kernel& kernel) const {
    kernel.dispatch(kernel.groups_for(items), {pixels, locks, guard.waits},
                    {items, locks.size(), patience});
  }

  static constexpr const char* kShader = "depth_test.";
  Words expected, pixels, locks;
  SpinGuard guard;
  i64 patience = SpinGuard::patience();
};

// One dispatch per variant, in turn.
template <class W>
Launch dispatching(W& w, const std::vector<std::string>& variants) {
  std::vector<Kernel> kernels;
  kernels.reserve(variants.size());
  for (const std::string& variant : variants) kernels.emplace_back(W::kShader + variant, 256);
  return {[=, &w] {
    for (const Kernel& kernel : kernels) w.dispatch(kernel);
  }};
}

auto by(const std::vector<std::string>& variants) {
  return [=](auto& w) { return dispatching(w, variants); };
}

// For a strategy that both kinds of input have.
auto by(const std::vector<std::string>& claiming, const std::vector<std::string>& drawing) {
  return [=](Workload& w) {
    if (auto* depth_test = dynamic_cast<DepthTest*>(&w)) return dispatching(*depth_test, drawing);
    return dispatching(dynamic_cast<Claiming&>(w), claiming);
  };
}

const auto declared =
    Declare<>(asking(kQuestion, {.peer = "lock",
                                 .figures = {kWastedWork},
                                 .build = by_axis<DepthTest, Claiming>("pixels"),
                                 .backend = "vulkan"}))
        .strategy<Claiming>(kOptimistic, by({"optimistic"}))
        .strategy<Claiming>(kOptimisticCounter, by({"optimistic_counter"}))
        .strategy<Claiming>(kClaimFirst, by({"claim_first"}))
        .strategy(kLock, by({"lock"}, {"lock"}))
        .strategy<Claiming>(kInBlock, by({"in_block"}))
        .strategy(described_as(kTwoKernels,
                               "One dispatch picks the winners, and a second does their work. It "
                               "needs no 64-bit atomics."),
                  by({"write_names", "act_if_named"}, {"least_depth", "colour_if_nearest"}))
        .strategy<DepthTest>(kCasLoop, by({"cas_loop"}))
        .strategy<DepthTest>(kPackedMin, by({"packed_min"}))
        .strategy<DepthTest>(kLookThenMin, by({"look_then_min"}))
        .settable({{"work", 0, 1 << 14},
                   {"targets", 1, 1 << 22, 1 << 14},
                   {"pixels", 1, 1 << 24, 1 << 14},
                   {"n", 256, 1 << 24, 1 << 16}},
                  refusal)
        .fault<Claiming>("acts_twice", by({"write_names", "act_if_named", "act_if_named"}))
        .fault<DepthTest>("loses_the_colours", by({"least_depth"}))
        .sweeps(vulkan_sweeps());

}  // namespace
}  // namespace contend::bench::vulkan::claim_family
