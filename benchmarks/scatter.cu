// What is the fastest way to add values at irregular positions of an array (scatter-add)?
#include "contend/scatter.cuh"

#include "harness/family.hpp"
#include "support/ceiling.hpp"
#include "support/sorting.hpp"
#include "workloads/scatter_limits.hpp"
#include "workloads/scatter_types.cuh"

namespace contend::bench {
namespace {

// Applies an update to each item. With work:0 the items are read from memory, and otherwise the
// kernel computes them. The update is made for each launch, because the cells may have moved.
template <class Value, class MakeUpdate>
std::function<void()> update_each(const ScatterOf<Value>& w, MakeUpdate make_update) {
  return in_pieces(w.items, kLeastPiece, [=, &w](i64 first, i64 end) {
    using Update = decltype(make_update());
    const Grid grid = grid_for(end - first);
    if (w.made.work == 0) {
      launch(scatter_items<StoredItems<Value>, Update>, grid, w.stored(), first, end,
             make_update());
    } else if constexpr (ScatterOf<Value>::kFloat) {
      launch(scatter_items<MadeItems, Update>, grid, w.made, first, end, make_update());
    }
  });
}

template <class Value, class MakeUpdate>
Launch updating(ScatterOf<Value>& w, MakeUpdate make_update) {
  return preceded_by([&w] { w.cells.clear(); }, {update_each(w, make_update)});
}

template <template <class> class Update>
const auto directly = []<class Value>(ScatterOf<Value>& w) {
  return w.with_trial(updating(w, [&w] { return Update<Value>{w.cells.data()}; }));
};

const auto paired = []<class Value>(ScatterOf<Value>& w) -> Launch {
  if constexpr (detail::kIsHalf<Value>) {
    return updating(w, [&w] { return AddPaired<Value>{w.cells.data(), u32(w.cells.size())}; });
  } else {
    throw Skip("applies only to 16-bit floats");
  }
};

const auto cas_loop = []<class Value>(ScatterOf<Value>& w) {
  Launch launch = updating(w, [&w] {
    return AddByCasLoop<Value>{w.cells.data(), w.guard.limit()};
  });
  launch.depends_on_card = w.one_cell;  // by how many retries each add takes
  return w.with_trial(launch);
};

const auto lock_a_cell = []<class Value>(ScatterOf<Value>& w) {
  const DeviceArray<u32> locks(w.cells.size(), kContended);
  Launch launch = updating(w, [=, &w] {
    return AddUnderLock<Value>{w.cells.data(), locks.data(), w.guard.limit()};
  });
  launch.reset = [=] { locks.clear(); };
  launch.temp_bytes = locks.bytes();
  return w.with_trial(launch);
};

Launch fixed_point(Scatter& any) {
  if (any.type != "f32") throw Skip("applies only to 32-bit floats");
  auto& w = static_cast<ScatterOf<float>&>(any);
  const DeviceArray<u64> sums(w.cells.size(), kContended);
  const auto add = update_each(w, [=] { return AddFixedPoint{sums.data()}; });
  return w.with_trial({.run =
                           [=, &w] {
                             sums.clear();
                             add();
                             launch(fixed_point_to_float, grid_for(sums.size()), sums.data(),
                                    sums.size(), w.cells.data());
                           },
                       .temp_bytes = sums.bytes()});
}

const auto sort_reduce = [](auto& w) {
  return w.with_trial(sort_and_sum_runs(w.keys(), w.values(), w.items, w.cells));
};

template <summation kOrder = summation::any_order, class Value>
Launch tuned_on_first(ScatterOf<Value>& w, i64 n) {
  Launch launch = with_temp_storage([=, &w](void* temp, std::size_t& bytes) {
    return contend::scatter_add<kOrder>(temp, bytes, w.keys(), w.values(), n, w.cells.data(),
                                        w.cells.size(), stream());
  });
  if (w.made.work == 0) return preceded_by([&w] { w.cells.clear(); }, launch);
  // Both passes are timed, and the items in between count as temporary storage.
  launch.reset = [&w] { w.input.poison(); };
  launch.temp_bytes += w.input.bytes();
  return preceded_by(updating(w,
                              [&w] {
                                return WriteOut<Value>{w.keys(), w.values()};
                              })
                         .run,
                     launch);
}

const auto in_fixed_order = []<class Value>(ScatterOf<Value>& w) -> Launch {
  if constexpr (std::is_integral_v<Value>) {
    throw Skip("applies only to floats");
  } else {
    return w.with_trial(tuned_on_first<summation::deterministic>(w, w.items));
  }
};

const auto ceiling = [](auto& w) {
  return stream_ceiling(w.input.data(), w.bytes, w.cells.bytes());
};

const Axis kEveryInput{"keys", {"uniform", "zipf", "sorted", "one_bin", "rays"}};

Inputs matrix(Axis keys, i64 n, Axis work = {"work", {0}}) {
  return cross({{"type", {"f32"}}, {"bins", {kImageSide * kImageSide}}, keys, work, {"n", {n}}});
}

Inputs stored(Axis type, Axis bins, Axis keys) {
  return cross({type, bins, keys, {"work", {0}}, {"n", {1 << 24}}});
}

const Inputs kAwkwardKeys =
    stored({"type", {"f32"}}, {"bins", {50'257, 1'000'003}},
           {"keys", {"uniform", "late_hot", "strided", "two_keys", "padded"}});
const Inputs kByCells =
    stored({"type", {"f32"}}, {"bins", {256, 2048, 16384, 1 << 17, 1 << 20, 1 << 22, 1 << 24}},
           {"keys", {"uniform", "zipf"}});

// A cell gets about 8,192 updates: few enough for an exact f16 sum, and too many for bf16.
Inputs few_cells(Axis type) { return stored(type, {"bins", {2048}}, {"keys", {"uniform"}}); }

const auto declared =
    Declare<Scatter>(
        {.name = "scatter",
         .question = "What is the fastest way to add values at irregular positions of an array "
                     "(scatter-add)?",
         .unit = "Gop/s",
         .item = "update",
         .peer = "global",
         .figures = {{"relative_error",
                      "Relative error against a double-precision sum, from an untimed run on "
                      "values in (0, 1] (a float sum of them stops growing at 2^24)"},
                     {"same_bits", "Whether two runs gave bit-identical results (1) or not (0)"}},
         .build = build_scatter,
         .peer_calls = {"global", "global_paired"}})
        .strategy(as_plain({"global", "One atomicAdd per update"}), typed(directly<AddAtomically>))
        .advice({.title = "plain atomicAdd",
                 .technique = "",
                 .preference = 1,
                 .column = Advice::Column::atomics,
                 .limit = Advice::Limit::hot_cell})
        .strategy({"global_paired",
                   "One atomicAdd on a pair of 16-bit floats: the value, and zero for the "
                   "neighbouring cell"},
                  typed(paired))
        .advice({.title = "atomicAdd on pairs",
                 .technique = "adds pairs, which need no compare-and-swap loop",
                 .preference = 2,
                 .column = Advice::Column::atomics,
                 .limit = Advice::Limit::hot_cell})
        .strategy({"lock", "A plain add under a lock, with one lock per cell"}, typed(lock_a_cell))
        .advice({.technique = "adds under a lock that is seldom contended",
                 .limit = Advice::Limit::retries})
        .strategy({"cas_loop", "A compare-and-swap loop"}, typed(cas_loop))
        .advice({.technique = "seldom has to retry", .limit = Advice::Limit::retries})
        .strategy({"warp_merged", "contend::warp_add"}, typed(directly<AddByWarp>))
        .advice({.title = "contend::warp_add",
                 .technique = "issues one atomic per distinct key in a warp",
                 .preference = 4})
        .strategy({.name = "sort_reduce",
                   .about = "CUB's radix sort, then its reduce-by-key",
                   .note = "CUB has no scatter-add, so its sort and reduce-by-key stand in."},
                  typed(sort_reduce))
        .advice({.title = "CUB's sort and reduce-by-key",
                 .technique = "sorts the items and needs no atomic on the output",
                 .preference = 5,
                 .column = Advice::Column::cub})
        .strategy({"fixed_point", "64-bit integer atomics, converted at the end", Role::contender,
                   "The caller must know the range of the sums."},
                  fixed_point)
        .advice({.technique = "adds integers, which the GPU does faster than floats",
                 .limit = Advice::Limit::hot_cell})
        .strategy(as_tuned({"tuned",
                            "contend::scatter_add. If the updates are computed (work > 0), the "
                            "time includes a kernel that stores them first."}),
                  typed([](auto& w) { return w.with_trial(tuned_on_first(w, w.items)); }))
        .advice({.title = "contend::scatter_add",
                 .technique = "sums in shared memory first",
                 .preference = 3})
        .strategy(in_library({"tuned_deterministic",
                              "Like tuned, with bit-identical results on every run"}),
                  typed(in_fixed_order))
        .advice({.title = "contend::scatter_add<contend::summation::deterministic>",
                 .technique = "sorts the items, and sums each cell in a fixed order",
                 .deterministic = true})
        .strategy(ceiling_strategy(), typed(ceiling))
        .settable({{"type"},
                   {"bins", 1, 1 << 26},
                   {"keys"},
                   {"work", 0, 1 << 16},
                   {"n", 1, 1 << 30, 1 << 18}},
                  scatter_refusal)
        .fault("drops_the_last_item", typed([](auto& w) { return tuned_on_first(w, w.items - 1); }))
        .sweep({"Updates that are already in memory",
                Preset::quick,
                matrix(kEveryInput, 1 << 24),
                {"global", "warp_merged", "sort_reduce", "fixed_point", "tuned", "ceiling"}})
        .sweep({.title = "Deterministic sums: bit-identical results on every run",
                .preset = Preset::standard,
                .inputs = matrix({"keys", {"uniform", "zipf", "sorted"}}, 1 << 24),
                .strategies = {"global", "sort_reduce", "fixed_point", "tuned",
                               "tuned_deterministic"}})
        .sweep({"A larger input: 2^26 updates",
                Preset::standard,
                matrix(kEveryInput, 1 << 26),
                {"global", "tuned", "ceiling"}})
        .sweep({"Other value types",
                Preset::standard,
                cross({{"type", {"f64", "u32", "u64"}},
                       {"bins", {1 << 20}},
                       {"keys", {"uniform", "zipf"}},
                       {"work", {0}},
                       {"n", {1 << 24}}}),
                {"global", "warp_merged", "sort_reduce", "tuned", "ceiling"}})
        .sweep({"16-bit floats, with few enough updates per cell for exact sums",
                Preset::standard,
                cross({{"type", {"f16", "bf16"}},
                       {"bins", {1 << 20}},
                       {"keys", {"uniform", "sorted"}},
                       {"work", {0}},
                       {"n", {1 << 24}}}),
                {"global", "global_paired", "warp_merged", "sort_reduce", "tuned", "ceiling"}})
        .sweep({"Locks and compare-and-swap loops, with few updates per cell",
                Preset::standard,
                matrix({"keys", {"uniform", "sorted"}}, 1 << 24),
                {"global", "lock", "cas_loop", "tuned"}})
        .sweep({"Locks and compare-and-swap loops on contended cells (a small input, so launch and "
                "clearing times matter)",
                Preset::standard,
                matrix({"keys", {"zipf", "one_bin", "rays"}}, 4096),
                {"global", "lock", "cas_loop", "tuned"}})
        .sweep({"Updates computed in a kernel: add them there, or store them and call the library",
                Preset::standard,
                matrix({"keys", {"rays", "one_bin"}}, 1 << 22, {"work", {1, 64, 512, 4096}}),
                {"global", "warp_merged", "tuned"},
                "work"})
        .sweep({.title = "Difficult key patterns",
                .preset = Preset::standard,
                .inputs = kAwkwardKeys,
                .strategies = {"global", "warp_merged", "sort_reduce", "tuned", "ceiling"}})
        .sweep({.title = "Difficult key patterns, with fixed-point sums",
                .preset = Preset::full,
                .inputs = kAwkwardKeys,
                .strategies = {"global", "fixed_point", "tuned"}})
        .sweep({.title = "By the number of output cells",
                .preset = Preset::standard,
                .inputs = kByCells,
                .strategies = {"global", "sort_reduce", "tuned"},
                .along = "bins"})
        .sweep(
            {.title =
                 "By the number of output cells, with warp aggregation and with fixed-point sums",
             .preset = Preset::full,
             .inputs = kByCells,
             .strategies = {"global", "warp_merged", "fixed_point", "tuned", "ceiling"},
             .along = "bins"})
        .sweep({.title = "f16 compared with f32, in 2,048 cells",
                .preset = Preset::standard,
                .inputs = few_cells({"type", {"f32", "f16"}}),
                .strategies = {"sort_reduce", "tuned", "ceiling"}})
        .sweep({.title = "f16 in 2,048 cells, added in pairs",
                .preset = Preset::standard,
                .inputs = few_cells({"type", {"f16"}}),
                .strategies = {"global_paired", "tuned"}})
        .sweep({.title = "f16 in 2,048 cells, where each 16-bit atomicAdd retries many times",
                .preset = Preset::full,
                .inputs = few_cells({"type", {"f16"}}),
                .strategies = {"global", "global_paired", "warp_merged", "tuned"}});

}  // namespace
}  // namespace contend::bench
