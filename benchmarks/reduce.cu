// What does a lock around a few sums cost beside a reduction?
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>

#include "harness/family.hpp"
#include "reduce/baselines.cuh"
#include "support/each.cuh"

namespace contend::bench::reduce_family {
namespace {

// Errors are whole and never zero, so the sums are exact and any lost add shows in its figure.
__device__ int error_of(i64 i) {
  constexpr u64 kSeed = 5;
  return 2 * static_cast<int>(random_below(kSeed, i, 100)) - 99;
}

// Returns the right figures, from integer sums.
Figures fill_errors(float* errors, i64 n) {
  for_each_index(n, [=] __device__(i64 i) { errors[i] = error_of(i); });
  return {double(sum_over(n, [] __device__(i64 i) { return abs(error_of(i)); })),
          double(sum_over(n, [] __device__(i64 i) { return error_of(i) * error_of(i); })), u64(n)};
}

constexpr i64 kMostUnderLock = 8192;

struct Reduce : Workload {
  explicit Reduce(const Axes& axes)
      : errors(axes.number("n")), expected(fill_errors(errors.data(), errors.size())) {
    items = errors.size();
    bytes = errors.bytes();
    if (items <= kMostUnderLock) placements = kPlacements;  // only the lock's address matters
  }

  void reset() override { total.poison(); }

  Check verify() override {
    const Figures found = total.at(0);
    if (found.absolute != expected.absolute) return Check::wrong("the sum of absolute errors");
    if (found.squared != expected.squared) return Check::wrong("the sum of squared errors");
    return check_figure("the count", found.count, expected.count);
  }

  template <class Kernel, class... Extra>
  Launch adding(Kernel kernel, Grid grid, i64 n, Extra... extra) const {
    return {[=, this] {
      total.clear();
      launch(kernel, grid, errors.data(), n, total.data(), extra...);
    }};
  }

  DeviceArray<float> errors;
  Figures expected;
  DeviceArray<Figures> total{1, kContended};
};

Launch under_semaphore(Reduce& w) {
  const DeviceArray<FiguresLock> lock(1, kContended);
  return {
      .run = [=,
              &w] { w.adding(add_under_semaphore, grid_for(w.items), w.items, lock.data()).run(); },
      .reset = [=] { construct_each(lock.data(), 1, 1); }};
}

Launch by_block(Reduce& w, i64 n) {
  Grid grid = resident_grid(add_by_block, kReduceThreads);
  grid.blocks = std::min(grid.blocks, ceil_div(n, kReduceThreads * 16));
  return w.adding(add_by_block, grid, n);
}

template <class Item>
Launch cub_reduce(Reduce& w) {
  const auto* items = reinterpret_cast<const Item*>(w.errors.data());
  const int n = static_cast<int>(w.errors.bytes() / sizeof(Item));
  return with_temp_storage([=, &w](void* temp, std::size_t& bytes) {
#if CUB_VERSION < 200500  // Older ones may lack TransformReduce; this is the same job.
    const auto figures = thrust::make_transform_iterator(items, FiguresOf{});
    return cub::DeviceReduce::Reduce(temp, bytes, figures, w.total.data(), n, cuda::std::plus<>{},
                                     Figures{}, stream());
#else
    return cub::DeviceReduce::TransformReduce(temp, bytes, items, w.total.data(), n,
                                              cuda::std::plus<>{}, FiguresOf{}, Figures{},
                                              stream());
#endif
  });
}

// CUB reads through a transform one item at a time, so this gives it items of 16 bytes.
Launch cub_reduce_vectors(Reduce& w) {
  if (w.items % 4 != 0) throw Skip("needs a multiple of four errors");
  return cub_reduce<float4>(w);
}

constexpr const char* kAnyOrder = "Sums are added in no fixed order, so their last bits may vary.";

const auto declared =
    Declare<Reduce>({.name = "reduce",
                     .question = "What does a lock around a few sums cost beside a reduction?",
                     .unit = "us",
                     .item = "error",
                     .peer = "cub",
                     .peer_calls = {"cub", "cub_vector"}})
        .strategy({"libcudacxx", "A cuda::binary_semaphore around the three sums", Role::contender,
                   kAnyOrder},
                  under_semaphore)
        .strategy(as_plain({"global", "Three atomics a thread", Role::contender, kAnyOrder}),
                  [](Reduce& w) { return w.adding(add_by_thread, grid_for(w.items), w.items); })
        .strategy({"warp_sum", "A warp's sums by shuffles, then three atomics", Role::contender,
                   kAnyOrder},
                  [](Reduce& w) { return w.adding(add_by_warp, grid_for(w.items), w.items); })
        .strategy({"block_sum", "A block's sums of many errors a thread, then three atomics",
                   Role::contender, kAnyOrder},
                  [](Reduce& w) { return by_block(w, w.items); })
        .strategy({"cub", "cub::DeviceReduce::TransformReduce"}, cub_reduce<float>)
        .strategy({"cub_vector", "The same, over the errors as float4"}, cub_reduce_vectors)
        .fault("drops_the_last_error", [](Reduce& w) { return by_block(w, w.items - 1); })
        .sweep({"At a size that the lock can finish", Preset::standard,
                cross({{"n", {kMostUnderLock}}})})
        .sweep({"Without the lock",
                Preset::standard,
                cross({{"n", {1 << 16, 1 << 20, 1 << 23}}}),
                {"global", "warp_sum", "block_sum", "cub", "cub_vector"},
                "n"});

}  // namespace
}  // namespace contend::bench::reduce_family
