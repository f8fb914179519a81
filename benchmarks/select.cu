// When few items are kept, is an atomic counter faster than a scan (prefix sum)?
#include "contend/select.cuh"

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "harness/family.hpp"
#include "select/baselines.cuh"
#include "support/ceiling.hpp"
#include "workloads/select.cuh"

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

Inputs scattered(Axis keep_ppm, i64 n) {
  return cross(
      {{"type", {"u32"}}, keep_ppm, {"layout", {"scattered"}}, {"cache", {"cold"}}, {"n", {n}}});
}

const Axis kShares{"keep_ppm", {100, 1'000, 3'000, 10'000, 100'000, 500'000}};

std::string refusal(const std::string& strategy, const Axes& axes) {
  return strategy == "scan" && axes.number("n") % 4 != 0 ? "it takes items four at a time" : "";
}

const auto declared =
    Declare<Selecting>(
        {.name = "select",
         .question =
             "When few items are kept, is an atomic counter faster than a scan (prefix sum)?",
         .unit = "us",
         .item = "item",
         .peer = "cub"})
        .strategy(as_plain({"global",
                            "Appends with one atomicAdd per kept item. The compiler combines the "
                            "atomics of a warp.",
                            Role::contender, kUnordered}),
                  append_plainly)
        .strategy({"warp_merged", "contend::warp_append", Role::contender, kUnordered},
                  append<append_by_warp<IsKept>>)
        .strategy({"block_merged",
                   "Collects the kept items in shared memory, and then issues one atomic per block",
                   Role::contender, kUnordered},
                  append<append_by_block<IsKept>>)
        .strategy({"scan", "Three passes: flags, cub::DeviceScan, scatter"}, flags_scan_scatter)
        .strategy({"cub", "cub::DeviceSelect::If, a scan in one pass"}, cub_select)
        .strategy(as_tuned({"tuned", "contend::select_if", Role::contender, kUnordered}),
                  tuned<order::any>)
        .strategy(as_tuned({"tuned_ordered", "contend::select_if<order::stable>"}),
                  [](Selecting& w) { return w.in_order(tuned<order::stable>(w)); })
        .strategy(ceiling_strategy(), ceiling)
        .settable({{"keep_ppm", 0, 1'000'000}, {"layout"}, {"cache"}, {"n", 1, 1 << 30, 1 << 18}},
                  refusal)
        .fault("overwrites_one_item", overwrite_one)
        .fault("claims_an_order", [](Selecting& w) { return w.in_order(append_plainly(w)); })
        .sweep({.title = "A 1 GiB input, by the fraction of items kept",
                .preset = Preset::quick,
                .inputs = scattered(kShares, 1 << 28),
                .along = "keep_ppm"})
        .sweep({.title = "A million items, by the fraction of items kept",
                .inputs = scattered(kShares, 1 << 20),
                .along = "keep_ppm"})
        .sweep({"A megapixel frame with 0.1% of its pixels kept", Preset::quick,
                cross({{"type", {"u32"}},
                       {"keep_ppm", {1'000}},
                       {"layout", {"scattered", "clustered"}},
                       {"cache", {"cold", "warm"}},
                       {"n", {1 << 20}}})});

}  // namespace
}  // namespace contend::bench::select_family
