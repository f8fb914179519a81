// How should a float matrix be updated irregularly?
#include "contend/scatter.cuh"

#include "harness/family.hpp"
#include "support/ceiling.hpp"
#include "support/sorting.hpp"
#include "workloads/scatter.cuh"

namespace contend::bench {
namespace {

// Applies `update` to each item: stored ones at work:0, and else as the kernel makes them.
template <class Update>
void update_each(const Scatter& w, Update update) {
  const Grid grid = grid_for(w.items);
  if (w.made.work == 0)
    return launch(scatter_items<StoredItems, Update>, grid, w.stored(), w.items, update);
  launch(scatter_items<MadeItems, Update>, grid, w.made, w.items, update);
}

template <class Update>
Launch updating(Scatter& w, Update update) {
  return {[=, &w] {
    w.cells.clear();
    update_each(w, update);
  }};
}

template <class Update>
Launch directly(Scatter& w) {
  return w.with_trial(updating(w, Update{w.cells.data()}));
}

Launch cas_loop(Scatter& w) {
  return w.with_trial(updating(w, AddByCasLoop{w.cells.data(), w.guard.limit()}));
}

Launch lock_a_cell(Scatter& w) {
  const DeviceArray<u32> locks(w.cells.size());
  Launch launch = updating(w, AddUnderLock{w.cells.data(), locks.data(), w.guard.limit()});
  launch.reset = [=] { locks.clear(); };
  launch.temp_bytes = locks.bytes();
  return w.with_trial(launch);
}

Launch fixed_point(Scatter& w) {
  const DeviceArray<u64> sums(w.cells.size());
  return w.with_trial({.run =
                           [=, &w] {
                             sums.clear();
                             update_each(w, AddFixedPoint{sums.data()});
                             launch(fixed_point_to_float, grid_for(sums.size()), sums.data(),
                                    sums.size(), w.cells.data());
                           },
                       .temp_bytes = sums.bytes()});
}

Launch sort_reduce(Scatter& w) {
  return w.with_trial(sort_and_sum_runs(w.keys(), w.values(), w.items, w.cells));
}

Launch tuned_on_first(Scatter& w, i64 n) {
  Launch launch = with_temp_storage([=, &w](void* temp, std::size_t& bytes) {
    return contend::scatter_add(temp, bytes, w.keys(), w.values(), n, w.cells.data(),
                                w.cells.size(), stream());
  });
  if (w.made.work == 0) return preceded_by([&w] { w.cells.clear(); }, launch);
  // Both passes are timed, and the items in between count as temporary storage.
  launch.reset = [&w] { w.input.poison(); };
  launch.temp_bytes += w.input.bytes();
  return preceded_by(updating(w, WriteOut{w.keys(), w.values()}).run, launch);
}

Launch ceiling(Scatter& w) { return stream_ceiling(w.input.data(), w.bytes, w.cells.bytes()); }

const Axis kEveryInput{"keys", {"uniform", "zipf", "sorted", "one_bin", "rays"}};

Inputs matrix(Axis keys, i64 n, Axis work = {"work", {0}}) {
  return cross({{"type", {"f32"}}, {"bins", {kImageSide * kImageSide}}, keys, work, {"n", {n}}});
}

const auto declared =
    Declare<Scatter>({.name = "scatter",
                      .question = "How should a float matrix be updated irregularly?",
                      .unit = "Gop/s",
                      .item = "update",
                      .peer = "global",
                      .figures = {{"relative_error",
                                   "Relative error against a double sum, on untimed values in (0, "
                                   "1]; a float sum of those stalls at 2^24"},
                                  {"same_bits", "Two runs agreed bit for bit (1) or not (0)"}}})
        .strategy({"global", "One atomicAdd an item"}, directly<AddAtomically>)
        .strategy({"lock", "A lock a cell around a plain add"}, lock_a_cell)
        .strategy({"cas_loop", "A compare-and-swap loop"}, cas_loop)
        .strategy({"warp_merged", "contend::warp_add"}, directly<AddByWarp>)
        .strategy({"sort_reduce", "CUB's radix sort, then its reduce-by-key"}, sort_reduce)
        .strategy({"fixed_point", "64-bit integer atomics, converted at the end", Role::contender,
                   "The caller must know the range of the sums."},
                  fixed_point)
        .strategy({"tuned", "contend::scatter_add; with work, after a pass that writes the items"},
                  [](Scatter& w) { return w.with_trial(tuned_on_first(w, w.items)); })
        .strategy(ceiling_strategy(), ceiling)
        .fault("drops_the_last_item", [](Scatter& w) { return tuned_on_first(w, w.items - 1); })
        .sweep({"Stored items",
                Preset::quick,
                matrix(kEveryInput, 1 << 24),
                {"global", "warp_merged", "sort_reduce", "fixed_point", "tuned", "ceiling"}})
        .sweep({"Four times as many",
                Preset::standard,
                matrix(kEveryInput, 1 << 26),
                {"global", "tuned", "ceiling"}})
        .sweep({"Locks and retry loops where every cell gets few updates",
                Preset::standard,
                matrix({"keys", {"uniform", "sorted"}}, 1 << 24),
                {"global", "lock", "cas_loop", "tuned"}})
        .sweep(
            {"Locks and retry loops on hot cells: so few items that the launch and the clear count",
             Preset::standard,
             matrix({"keys", {"zipf", "one_bin", "rays"}}, 4096),
             {"global", "lock", "cas_loop", "tuned"}})
        .sweep({"Items made in the kernel: update there, or write them out and call the library",
                Preset::standard,
                matrix({"keys", {"rays", "one_bin"}}, 1 << 22, {"work", {1, 64, 512, 4096}}),
                {"global", "warp_merged", "tuned"},
                "work"});

}  // namespace
}  // namespace contend::bench
