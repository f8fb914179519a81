// The strategies of the `reduce` family on CUDA.
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>

#include "reduce/baselines.cuh"
#include "reduce/family.hpp"
#include "reduce/input.cuh"

namespace contend::bench::reduce_family {
namespace {

Launch under_semaphore(Reduce& w) {
  const DeviceArray<FiguresLock> lock(1, kContended);
  return {
      .run = [=,
              &w] { w.adding(add_under_semaphore, grid_for(w.items), w.items, lock.data()).run(); },
      .reset = [=] { construct_each(lock.data(), 1, 1); }};
}

// One thread per error.
auto by_threads(void (*kernel)(const float*, i64, Figures*)) {
  return [=](Reduce& w) {
    const auto add = [=, &w](i64 first, i64 end) {
      launch(kernel, grid_for(end - first), w.errors.data() + first, end - first, w.total.data());
    };
    return preceded_by([&w] { w.total.clear(); }, {in_pieces(w.items, kLeastPiece, add)});
  };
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
  if (w.items % 4 != 0) throw Skip("needs n to be a multiple of 4");
  return cub_reduce<float4>(w);
}

constexpr const char* kAnyOrder = "Sums are added in no fixed order, so their last bits may vary.";

std::string refusal(const std::string& strategy, const Axes& axes) {
  const bool too_many = strategy == "libcudacxx" && axes.number("n") > 8 * kMostUnderLock;
  return too_many ? "the lock would take too long for more than 65,536 values" : "";
}

const auto declared =
    Declare<Reduce>(asking(kQuestion, {.peer = "cub",
                                       .peer_calls = {"cub", "cub_vector"},
                                       .peer_title = "CUB's best call"}))
        .strategy({.name = "libcudacxx",
                   .about = "A cuda::binary_semaphore around the three sums",
                   .caveat = kAnyOrder,
                   .title = "cuda::binary_semaphore"},
                  under_semaphore)
        .strategy(with_caveat(kGlobal, kAnyOrder), by_threads(add_by_thread))
        .strategy(with_caveat(kWarpSum, kAnyOrder), by_threads(add_by_warp))
        .strategy(with_caveat(kBlockSum, kAnyOrder), [](Reduce& w) { return by_block(w, w.items); })
        .strategy({.name = "cub", .about = "cub::DeviceReduce::TransformReduce", .title = "CUB"},
                  cub_reduce<float>)
        .strategy({.name = "cub_vector",
                   .about = "Like cub, but reads the values as float4",
                   .title = "CUB on float4"},
                  cub_reduce_vectors)
        .settable({{"n", 1, 1 << 30}}, refusal)
        .fault("drops_the_last_error", [](Reduce& w) { return by_block(w, w.items - 1); })
        .sweeps(cuda_sweeps());

}  // namespace
}  // namespace contend::bench::reduce_family
