// The strategies of the `select` family on CUDA.
#include "contend/select.cuh"

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "select/baselines.cuh"
#include "select/family.hpp"
#include "select/input.cuh"
#include "support/ceiling.hpp"

namespace contend::bench::select_family {
namespace {

template <auto kKernel>
Launch append(Selecting& w) {
  const Grid grid = grid_for(ceil_div(w.items, kAppendItems), kAppendThreads);
  return {[=, &w] {
    w.count.clear();
    launch(kKernel, grid, w.input.data(), w.items, w.output.data(), w.counter(), IsKept{});
  }};
}

constexpr auto append_plainly = append<append_each<IsKept>>;

Launch flags_scan_scatter(Selecting& w) {
  const DeviceArray<u32> flags(w.items);
  const Launch scan = with_temp_storage([=](void* temp, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(temp, bytes, flags.data(), static_cast<int>(flags.size()),
                                         stream());
  });
  const auto run = [=, &w] {
    const auto* input = reinterpret_cast<const uint4*>(w.input.data());
    auto* flag_vectors = reinterpret_cast<uint4*>(flags.data());
    const i64 vectors = w.items / 4;
    launch(flag_kept<IsKept>, grid_for(vectors), input, vectors, flag_vectors, IsKept{});
    scan.run();
    launch(scatter_kept, grid_for(vectors), input, vectors, flag_vectors, w.output.data(),
           w.counter());
  };
  return w.in_order({.run = run, .temp_bytes = flags.bytes() + scan.temp_bytes});
}

Launch cub_select(Selecting& w) {
  return w.in_order(with_temp_storage([&w](void* temp, std::size_t& bytes) {
    return cub::DeviceSelect::If(temp, bytes, w.input.data(), w.output.data(), w.count.data(),
                                 w.items, IsKept{}, stream());
  }));
}

template <order kOrder>
Launch tuned(Selecting& w) {
  return with_temp_storage([&w](void* temp, std::size_t& bytes) {
    return contend::select_if<kOrder>(temp, bytes, w.input.data(), w.items, w.output.data(),
                                      w.count.data(), IsKept{}, stream());
  });
}

Launch ceiling(Selecting& w) {
  return stream_ceiling(w.input.data(), w.bytes, w.kept * sizeof(u32));
}

// Imitates a race on the counter: the count is right, but one item has overwritten another.
Launch overwrite_one(Selecting& w) {
  return {[&w, right = append_plainly(w)] {
    right.run();
    check(cudaMemcpyAsync(w.output.data(), w.output.data() + 1, sizeof(u32),
                          cudaMemcpyDeviceToDevice, stream()));
  }};
}

std::string refusal(const std::string& strategy, const Axes& axes) {
  return strategy == "scan" && axes.number("n") % 4 != 0 ? "it takes items four at a time" : "";
}

const auto declared =
    Declare<Selecting>(asking(kQuestion, {.peer = "cub"}))
        .strategy(kGlobal, append_plainly)
        .strategy({.name = "warp_merged",
                   .about = "Appends with one atomic per warp",
                   .caveat = kUnordered,
                   .title = "contend::warp_append"},
                  append<append_by_warp<IsKept>>)
        .strategy(kBlockMerged, append<append_by_block<IsKept>>)
        .strategy(kScan, flags_scan_scatter)
        .strategy(
            {.name = "cub", .about = "cub::DeviceSelect::If, a scan in one pass", .title = "CUB"},
            cub_select)
        .strategy(as_tuned({.name = "tuned",
                            .about = "The library's call, which keeps the items in any order",
                            .caveat = kUnordered,
                            .title = "contend::select_if"}),
                  tuned<order::any>)
        .strategy(as_tuned({.name = "tuned_ordered",
                            .about = "contend::select_if<order::stable>",
                            .title = "contend::select_if, stable"}),
                  [](Selecting& w) { return w.in_order(tuned<order::stable>(w)); })
        .strategy(ceiling_strategy(), ceiling)
        .settable({{"keep_ppm", 0, 1'000'000}, {"layout"}, {"cache"}, {"n", 1, 1 << 30, 1 << 18}},
                  refusal)
        .fault("overwrites_one_item", overwrite_one)
        .fault("claims_an_order", [](Selecting& w) { return w.in_order(append_plainly(w)); })
        .sweeps(sweeps());

}  // namespace
}  // namespace contend::bench::select_family
