// The strategies of the `scatter` family on CUDA.
#include "contend/scatter.cuh"

#include "scatter/extremes.cuh"
#include "scatter/family.hpp"
#include "scatter/limits.hpp"
#include "scatter/op_sweeps.hpp"
#include "scatter/types.cuh"
#include "support/by_kind.hpp"
#include "support/ceiling.hpp"
#include "support/sorting.hpp"

namespace contend::bench::scatter_family {
namespace {

std::unique_ptr<Workload> build(const Axes& axes) {
  return asks_for_extremes(axes) ? build_extremes(axes) : build_scatter(axes);
}

// A strategy's form for sums, and its forms for minima and maxima.
const auto in_each_form = by_kind<Scatter, FloatExtremes, IntExtremes>;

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

const auto declared =
    Declare<Scatter>(
        asking(
            kQuestion,
            {.peer = "global",
             .figures = {{"relative_error",
                          "Relative error against a double-precision sum, from an untimed run on "
                          "values in (0, 1] (a float sum of them stops growing at 2^24)"},
                         {"same_bits",
                          "Whether two runs gave bit-identical results (1) or not (0)"}},
             .build = build,
             .peer_calls = {"global", "global_paired", "libcudacxx"},
             .peer_title = "the best atomic kernel"}))
        .strategy<Workload>(
            described_as(kGlobal,
                         "One atomicAdd per update. For a minimum or maximum, one atomicMin or "
                         "atomicMax, which takes a float's bits as an integer."),
            in_each_form(typed(directly<AddAtomically>), keep_each<KeepByIntegers, float>,
                         keep_each<KeepByIntegers, int>))
        .advice(plain_atomics_advice())
        .strategy({.name = "global_paired",
                   .about = "One atomicAdd on a pair of 16-bit floats: the value, and zero for the "
                            "neighbouring cell",
                   .title = "atomicAdd on pairs"},
                  typed(paired))
        .advice({.technique = "adds pairs, which need no compare-and-swap loop",
                 .preference = 2,
                 .column = Advice::Column::atomics,
                 .limit = Advice::Limit::hot_cell})
        .strategy<Workload>(atomic_ref_strategy(),
                            by_kind<FloatExtremes, IntExtremes>(keep_each<KeepByAtomicRef, float>,
                                                                keep_each<KeepByAtomicRef, int>))
        .strategy({.name = "lock",
                   .about = "A plain add under a lock, with one lock per cell",
                   .title = "lock per cell"},
                  typed(lock_a_cell))
        .advice({.technique = "adds under a lock that is seldom contended",
                 .limit = Advice::Limit::retries})
        .strategy(kCasLoop, typed(cas_loop))
        .advice({.technique = "seldom has to retry", .limit = Advice::Limit::retries})
        .strategy({.name = "warp_merged",
                   .about = "Warp aggregation: lanes with the same cell share one atomic",
                   .title = "contend::warp_add"},
                  typed(directly<AddByWarp>))
        .advice({.technique = "merges a warp's equal keys into one atomic", .preference = 4})
        .strategy({.name = "sort_reduce",
                   .about = "CUB's radix sort, then its reduce-by-key",
                   .title = "CUB's sort and reduce",
                   .note = "CUB has no scatter-add, so its sort and reduce-by-key stand in."},
                  typed(sort_reduce))
        .advice({.technique = "sorts the items and needs no atomic on the output",
                 .preference = 5,
                 .column = Advice::Column::cub})
        .strategy({.name = "fixed_point",
                   .about = "64-bit integer atomics, converted at the end",
                   .caveat = "The caller must know the range of the sums.",
                   .title = "fixed-point atomicAdd"},
                  fixed_point)
        .advice({.technique = "adds integers, which the GPU does faster than floats",
                 .limit = Advice::Limit::hot_cell})
        .strategy<Workload>(
            as_tuned({.name = "tuned",
                      .about = "contend::scatter_add, scatter_min or scatter_max. If the updates "
                               "are computed (work > "
                               "0), the time includes a kernel that stores them first.",
                      .title = "contend::scatter_add"}),
            in_each_form(typed([](auto& w) { return w.with_trial(tuned_on_first(w, w.items)); }),
                         keep_by_library<0, float>, keep_by_library<0, int>))
        .advice({.technique = "sums in shared memory first", .preference = 3})
        .strategy(in_library({.name = "tuned_deterministic",
                              .about = "Like tuned, with bit-identical results on every run. It "
                                       "adds floats exactly, as integers, where the output is "
                                       "small beside the input, and otherwise sorts.",
                              .title = "scatter_add<summation::deterministic>"}),
                  typed(in_fixed_order))
        .advice({.technique = "adds floats exactly as integers or, for a large output, sorts the "
                              "items and sums each cell in a fixed order",
                 .deterministic = true})
        .strategy(ceiling_strategy(), typed(ceiling))
        .settable({{"type"},
                   {"bins", 1, 1 << 26},
                   {"keys"},
                   {"values"},
                   {"work", 0, 1 << 16},
                   {"n", 1, 1 << 30, 1 << 18}},
                  scatter_refusal)
        .fault("drops_the_last_item", typed([](auto& w) { return tuned_on_first(w, w.items - 1); }))
        .fault<FloatExtremes>("drops_the_best_float", keep_by_library<1, float>)
        .fault<IntExtremes>("drops_the_best_integer", keep_by_library<1, int>)
        .sweeps(cuda_sweeps())
        .sweeps(extreme_sweeps())
        .sweeps(shape_sweeps())
        .sweeps(threshold_sweeps());

}  // namespace
}  // namespace contend::bench::scatter_family
