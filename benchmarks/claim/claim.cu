// The strategies of the `claim` family on CUDA.
#include <bit>

#include "claim/claims.cuh"
#include "claim/depth_test.cuh"
#include "claim/family.hpp"
#include "support/each.cuh"
#include "support/spin_guard.cuh"

namespace contend::bench::claim_family {
namespace {

struct Claiming : Workload {
  explicit Claiming(const Axes& axes)
      : flags(axes.number("targets"), kContended),
        locks(flags.size(), kContended),
        results(flags.size(), kContended),
        effects(flags.size(), kContended),
        expected(flags.size()),
        computed(axes.number("n") / kClaimThreads, kContended),
        work(axes.number("work")) {
    items = axes.number("n");
    cache = Cache::warm;
    placements = kPlacements;
    expect_results();
  }

  Claims claims() const {
    return {std::countr_zero(u64(items)),
            u32(flags.size()),
            work,
            flags.data(),
            locks.data(),
            results.data(),
            effects.data(),
            computed.data(),
            guard.limit()};
  }

  void expect_results() const {
    for_each_index(expected.size(), [to = expected.data(), work = work] __device__(i64 i) {
      to[i] = churn(i, work);
    });
  }

  void reset() override {
    for (const auto* array : {&flags, &locks, &effects, &computed}) array->clear();
    results.poison();
    guard.reset();
  }

  Check verify() override { return guard.unless_gave_up(check_targets()); }

  Check check_targets() const {
    Check check = check_each(flags.size(), "targets",
                             [c = claims(), right = expected.data()] __device__(i64 i) {
                               return c.effects[i] != 1 || c.results[i] != right[i];
                             });
    const u64 total = sum_over(computed.size(),
                               [counts = computed.data()] __device__(i64 i) { return counts[i]; });
    check.counters["wasted_work"] = 1 - double(flags.size()) / total;
    return check;
  }

  DeviceArray<u32> flags, locks, results, effects, expected, computed;
  u32 work;
  SpinGuard guard;
};

template <auto... kKernels>
Launch claiming(Claiming& w) {
  return {[&w] { (launch(kKernels, grid_for(w.items, kClaimThreads), w.claims()), ...); }};
}

struct DepthTest : Workload {
  explicit DepthTest(const Axes& axes)
      : pixels(axes.number("pixels"), kContended),
        expected(pixels.size()),
        locks(pixels.size(), kContended) {
    items = axes.number("n");
    cache = Cache::warm;
    placements = kPlacements;
    draw_in_two_passes();
  }

  // Computes the expected answer in a way that no strategy uses: first each pixel's smallest depth,
  // and then the fragment that has it.
  void draw_in_two_passes() const {
    const u32 size = pixels.size();
    locks.fill_bytes(0xFF);
    expected.fill_bytes(0xFF);
    for_each_index(items, [=, nearest = locks.data()] __device__(i64 i) {
      atomicMin(nearest + fragment(i, size).pixel, fragment(i, size).depth);
    });
    for_each_index(items, [=, nearest = locks.data(), to = expected.data()] __device__(i64 i) {
      const Fragment own = fragment(i, size);
      if (nearest[own.pixel] == own.depth) to[own.pixel] = own.packed();
    });
  }

  void reset() override {
    pixels.fill_bytes(0xFF);
    locks.clear();
    guard.reset();
  }

  Check verify() override { return guard.unless_gave_up(check_equal(pixels, expected, "pixels")); }

  DeviceArray<u64> pixels, expected;
  DeviceArray<u32> locks;
  SpinGuard guard;
};

template <auto kKernel>
Launch drawing(DepthTest& w) {
  return {[&w] {
    launch(kKernel, grid_for(w.items),
           Frame{w.pixels.data(), w.locks.data(), u32(w.pixels.size()), w.guard.limit()});
  }};
}

// With few targets, the time is dominated by failed claims, one from each thread that reads the
// flag before the first claim arrives. The number of those threads differs between cards.
Launch claiming_first(Claiming& w) {
  Launch launch = claiming<claim_first>(w);
  launch.depends_on_card = w.flags.size() <= 32;
  return launch;
}

Launch under_lock(Workload& w) {
  if (auto* depth_test = dynamic_cast<DepthTest*>(&w))
    return drawing<depth_under_lock>(*depth_test);
  return claiming<claim_under_lock>(dynamic_cast<Claiming&>(w));
}

__global__ void act_once_more(Claims c) {
  if (thread_index() == 0) c.compute_and_publish(0);
}

Launch lose_one_colour(DepthTest& w) {
  return {[&w, right = drawing<depth_by_packed_min<false>>(w)] {
    right.run();
    check(cudaMemsetAsync(w.pixels.data(), 0, sizeof(u32), stream()));
  }};
}

const auto declared =
    Declare<>(asking(kQuestion, {.peer = "lock",
                                 .figures = {kWastedWork},
                                 .build = by_axis<DepthTest, Claiming>("pixels")}))
        .strategy<Claiming>(kOptimistic, claiming<claim_optimistically<false>>)
        .strategy<Claiming>(kOptimisticCounter, claiming<claim_optimistically<true>>)
        .strategy<Claiming>(kClaimFirst, claiming_first)
        .strategy(kLock, under_lock)
        .strategy<Claiming>(kInBlock, claiming<claim_by_block>)
        .strategy<Claiming>(kTwoKernels, claiming<write_names, act_if_named>)
        .strategy<DepthTest>(kCasLoop, drawing<depth_by_cas_loop>)
        .strategy<DepthTest>(kPackedMin, drawing<depth_by_packed_min<false>>)
        .strategy<DepthTest>(kLookThenMin, drawing<depth_by_packed_min<true>>)
        .settable({{"work", 0, 1 << 16},
                   {"targets", 1, 1 << 24},
                   {"pixels", 1, 1 << 26},
                   {"n", 256, 1 << 24}},
                  refusal)
        .fault<Claiming>("acts_twice", claiming<claim_first, act_once_more>)
        .fault<DepthTest>("loses_one_colour", lose_one_colour)
        .sweeps(cuda_sweeps());

}  // namespace
}  // namespace contend::bench::claim_family
