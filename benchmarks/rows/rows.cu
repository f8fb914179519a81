// How should whole rows be added, as in an embedding's gradient or a graph network?
#include "rows/input.cuh"

#include "contend/scatter_rows.cuh"
#include "harness/family.hpp"
#include "rows/extremes.cuh"
#include "rows/gathered.cuh"
#include "rows/op_sweeps.hpp"
#include "rows/sweeps.hpp"
#include "support/by_kind.hpp"
#include "support/ceiling.hpp"

namespace contend::bench::rows_family {
namespace {

std::unique_ptr<Workload> build(const Axes& axes) {
  if (asks_for_extremes(axes)) {
    return std::make_unique<RowExtremes>(
        axes, make_row_keys(axes, axes.number("n"), axes.number("bins")), axes.number("width"));
  }
  if (axes.is("source", "gathered")) return std::make_unique<Gathered<false>>(axes);
  if (axes.is("source", "weighted")) return std::make_unique<Gathered<true>>(axes);
  if (axes.is("type", "bf16")) return std::make_unique<RowsOf<__nv_bfloat16>>(axes);
  return std::make_unique<RowsOf<float>>(axes);
}

// Calls `prepare` with the input in its own type.
template <class Prepare>
auto typed(Prepare prepare) {
  return [=](RowsInput& w) -> Launch {
    if (w.is_bf16) return prepare(static_cast<RowsOf<__nv_bfloat16>&>(w));
    return prepare(static_cast<RowsOf<float>&>(w));
  };
}

// For any input that adds rows. Where they are stored, the strategy gets a trial too.
template <class PrepareSum>
Prepare<Workload> adding(PrepareSum prepare) {
  return by_kind<RowsInput, Gathered<false>, Gathered<true>>(
      typed([=](auto& w) { return w.with_trial(prepare(w)); }), prepare, prepare);
}

// What a plain kernel takes.
template <class W>
using KernelRows = decltype(std::declval<W>().rows(0, 0));

template <class W>
i64 row_bytes(const W& w) {
  return i64{w.width} * sizeof(typename KernelRows<W>::Element);
}

// `grid_of` gives the grid for a number of rows.
template <class W, class GridOf>
Launch atomically(W& w, void (*kernel)(KernelRows<W>), GridOf grid_of) {
  return {in_pieces(w.n, kLeastRows, [=, &w](i64 first, i64 end) {
    launch(kernel, grid_of(end - first), w.rows(first, end));
  })};
}

const auto by_words = []<class W>(W& w) {
  return atomically(w, add_words<KernelRows<W>>, [&w](i64 n) {
    return grid_for(ceil_div(n * row_bytes(w), 4 * kWordsPerThread));
  });
};

const auto stored_by_words = []<class W>(W& w) {
  Launch tried = w.with_trial(by_words(w));
  if (!w.is_bf16 || compiled_sm(add_words<KernelRows<W>>) >= 90) return tried;
  // Before sm_90, adding a pair of bf16 values is a compare-and-swap loop. Its time depends on the
  // values, so it cannot use the pieces that suited the trial's.
  w.cause_retries();
  return Launch{
      .run = by_words(w).run, .verify = tried.verify, .detail = {{"implementation", "emulated"}}};
};

template <int kRows>
const auto by_vectors = []<class W>(W& w) {
  require_sm(90, add_vectors<kRows, KernelRows<W>>, "16-byte atomics");
  return atomically(w, add_vectors<kRows, KernelRows<W>>,
                    [&w](i64 n) { return grid_for(ceil_div(n, kRows) * (row_bytes(w) / 16)); });
};

const auto in_bulk = []<class Value>(RowsOf<Value>& w) {
  require_sm(90, add_in_bulk<Value>, "the bulk reduction");
  return w.with_trial(atomically(w, add_in_bulk<Value>, [&w](i64 n) {
    return Grid{ceil_div(n * row_bytes(w) / 16, kBulkVectors), kBulkThreads};
  }));
};

// Leaves out the last `kDropped` rows.
template <summation kOrder, i64 kDropped = 0>
const auto library = [](auto& w) {
  return with_temp_storage([&w](void* temp, std::size_t& bytes) {
    return scatter_add_rows<kOrder>(temp, bytes, w.keys(), w.values(), w.n - kDropped,
                                    w.cells.data(), w.bins, w.width, stream());
  });
};

const auto in_fixed_order = [](auto& w) {
  return w.with_trial(library<summation::deterministic>(w));
};

const auto without_the_last = library<summation::any_order, 1>;

// Runs the library with this engine in place of its own choice.
template <detail::Engine kEngine>
const auto with_engine = []<class W>(W& w) {
  return with_temp_storage([&w, device = library_device()](void* temp, std::size_t& bytes) {
    const detail::AddTo<typename KernelRows<W>::Element> sink{w.cells.data()};
    const auto call = detail::row_call(w.keys(), w.values(), w.n, sink, w.bins, w.width);
    return detail::reduce_rows<false>({temp, bytes}, call, detail::Choice{kEngine}, device,
                                      stream());
  });
};

Launch tuned(Workload& w) {
  return by_kind<RowExtremes, Workload>(keep_by_library<0>,
                                        adding(library<summation::any_order>))(w);
}

const auto ceiling = [](auto& w) {
  return stream_ceiling(w.input.data(), w.input.bytes(), w.touched_bytes);
};

std::string refusal(const std::string& strategy, const Axes& axes) {
  const i64 width = axes.number("width");
  const i64 bytes = width * (axes.is("type", "bf16") ? 2 : 4);
  if (std::max(axes.number("n"), axes.number("bins")) * width > 1 << 30)
    return "the values or the output would have over 2^30 elements";
  if ((axes.has("source") || asks_for_extremes(axes)) && !axes.is("type", "f32"))
    return "gathered rows, minima and maxima need f32 values";
  if (strategy == "libcudacxx" && (has_hot_rows(axes) || !axes.is("keys", "uniform")))
    return "so many threads could retry on one row that it would take too long";
  if (strategy == "global" && bytes % 4 != 0)
    return "it needs a row size that is a multiple of 4 bytes";
  if ((strategy.starts_with("global_vector") || strategy == "bulk_reduce") && bytes % 16 != 0)
    return "it needs a row size that is a multiple of 16 bytes";
  return {};
}

Advice atomics_that(const char* technique) {
  return {
      .technique = technique, .column = Advice::Column::atomics, .limit = Advice::Limit::hot_cell};
}

constexpr const char* kMergesOrSorts =
    "sums in f32, and either merges equal keys within a tile before its atomics (for few or narrow "
    "rows, above all if the output stays in the L2 cache) or sorts the keys first";

const auto declared =
    Declare<RowsInput>(
        {.name = "rows",
         .question =
             "What is the fastest way to scatter-add whole rows, as in an embedding's gradient?",
         .unit = "us",
         .item = "row",
         .peer = "global",
         .figures = {{"relative_error",
                      "Relative error against a double-precision sum, from an untimed run on "
                      "values in (0, 1]"},
                     {"same_bits", "Whether two runs gave bit-identical results (1) or not (0)"}},
         .build = build,
         .peer_calls = {"global", "global_vector", "global_vector_long", "bulk_reduce",
                        "libcudacxx"},
         .peer_title = "the best atomic kernel"})
        .strategy<Workload>(
            as_plain({.name = "global",
                      .about = "One atomicAdd per four bytes. For a minimum or maximum, one "
                               "atomicMin or atomicMax, which takes a float's bits as an integer.",
                      .title = "atomicAdd"}),
            by_kind<RowsInput, Gathered<false>, Gathered<true>, RowExtremes>(
                typed(stored_by_words), by_words, by_words, keep_each<KeepByIntegers>))
        .advice(plain_atomics_advice())
        .strategy<Workload>(
            {.name = "global_vector",
             .about = "16-byte atomics. Each thread takes eight rows, and first sums "
                      "consecutive rows with equal keys.",
             .title = "16-byte atomicAdd"},
            adding(by_vectors<8>))
        .advice(atomics_that(
            "adds 16 bytes per atomic and merges up to 8 consecutive rows with equal keys"))
        .strategy<Workload>(
            {.name = "global_vector_long",
             .about = "Like global_vector, with 64 rows per thread, which suits sorted keys",
             .title = "16-byte atomicAdd, 64 rows"},
            adding(by_vectors<64>))
        .advice(atomics_that(
            "adds 16 bytes per atomic and merges up to 64 consecutive rows with equal keys"))
        .strategy({.name = "bulk_reduce",
                   .about = "cp.reduce.async.bulk adds each row from shared memory",
                   .title = "cp.reduce.async.bulk"},
                  typed(in_bulk))
        .advice(atomics_that("adds a whole row with one bulk reduction"))
        .strategy<RowExtremes>(atomic_ref_strategy(), keep_each<KeepByAtomicRef>)
        .strategy<Workload>(in_library({.name = "tiles",
                                        .about = "Merges the rows with equal keys within each "
                                                 "tile, and adds the results with atomics",
                                        .title = "merged per tile"}),
                            adding(with_engine<detail::Engine::tiles>))
        .strategy<Workload>(
            in_library({.name = "sort",
                        .about = "Sorts the keys, and sums the rows of each key in registers",
                        .title = "sort, then sum"}),
            adding(with_engine<detail::Engine::sort>))
        .strategy<Workload>(
            as_tuned({.name = "tuned",
                      .about = "The library's call for the operation. Few or narrow rows go by "
                               "atomics, with equal keys merged within a tile, above all if the "
                               "output stays in the L2 cache. Other inputs are sorted first.",
                      .title = "contend::scatter_add_rows"}),
            tuned)
        .advice({.technique = kMergesOrSorts, .preference = 2})
        .strategy(
            as_tuned(
                {.name = "tuned_deterministic",
                 .about =
                     "Like tuned, but always sorts, which gives bit-identical results on every run",
                 .title = "scatter_add_rows<summation::deterministic>"}),
            typed(in_fixed_order))
        .advice({.technique = "sorts the keys, and sums each row in f32 registers in a fixed order",
                 .preference = 3,
                 .deterministic = true})
        .strategy(
            described_as(ceiling_strategy(),
                         "The limit set by memory bandwidth: it only reads the keys and values, "
                         "and reads and writes as many bytes as the updated rows hold"),
            typed(ceiling))
        .settable({{"type"},
                   {"n", 1, 1 << 24, 1 << 12},
                   {"width", 1, 1 << 16, 64},
                   {"bins", 1, 1 << 24, 1 << 12},
                   {"keys"},
                   {"source"},
                   {"values"}},
                  refusal)
        .fault("drops_the_last_row", typed(without_the_last))
        .fault<Gathered<false>>("drops_the_last_edge", without_the_last)
        .fault<Gathered<true>>("drops_the_last_weighted_edge", without_the_last)
        .fault<RowExtremes>("drops_the_best_row", keep_by_library<1>)
        .sweeps(main_sweeps())
        .sweeps(small_sweeps())
        .sweeps(gathered_sweeps())
        .sweeps(extreme_sweeps())
        .sweeps(threshold_sweeps());

}  // namespace
}  // namespace contend::bench::rows_family
