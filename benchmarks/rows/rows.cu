// How should whole rows be added, as in an embedding's gradient or a graph network?
#include "rows/input.cuh"

#include "contend/scatter_rows.cuh"
#include "harness/family.hpp"
#include "support/ceiling.hpp"

namespace contend::bench::rows_family {
namespace {

std::unique_ptr<Workload> build(const Axes& axes) {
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

template <class Value>
i64 row_bytes(const RowsOf<Value>& w) {
  return i64{w.width} * sizeof(Value);
}

// `grid_of` gives the grid for a number of rows.
template <class Value, class GridOf>
Launch atomically(RowsOf<Value>& w, void (*kernel)(RowsToAdd<Value>), GridOf grid_of) {
  constexpr i64 kLeastRows = 64;
  return {in_pieces(w.n, kLeastRows, [=, &w](i64 first, i64 end) {
    launch(kernel, grid_of(end - first), w.rows(first, end));
  })};
}

const auto by_words = []<class Value>(RowsOf<Value>& w) {
  const auto adding = [&w] {
    return atomically(w, add_words<Value>,
                      [&w](i64 n) { return grid_for(ceil_div(n * row_bytes(w), 16)); });
  };
  Launch tried = w.with_trial(adding());
  if (!w.is_bf16 || compiled_sm(add_words<Value>) >= 90) return tried;
  // Before sm_90, adding a pair of bf16 values is a compare-and-swap loop. Its time depends on the
  // values, so it cannot use the pieces that suited the trial's.
  w.cause_retries();
  return Launch{
      .run = adding().run, .verify = tried.verify, .detail = {{"implementation", "emulated"}}};
};

template <int kRows>
const auto by_vectors = []<class Value>(RowsOf<Value>& w) {
  require_sm(90, add_vectors<kRows, Value>, "16-byte atomics");
  return w.with_trial(atomically(w, add_vectors<kRows, Value>, [&w](i64 n) {
    return grid_for(ceil_div(n, kRows) * (row_bytes(w) / 16));
  }));
};

const auto in_bulk = []<class Value>(RowsOf<Value>& w) {
  require_sm(90, add_in_bulk<Value>, "the bulk reduction");
  return w.with_trial(atomically(w, add_in_bulk<Value>, [&w](i64 n) {
    return Grid{ceil_div(n * row_bytes(w) / 16, kBulkVectors), kBulkThreads};
  }));
};

template <summation kOrder, class Value>
Launch library_on_first(RowsOf<Value>& w, i64 n) {
  return with_temp_storage([=, &w](void* temp, std::size_t& bytes) {
    return scatter_add_rows<kOrder>(temp, bytes, w.keys(), w.values(), n, w.cells.data(), w.bins,
                                    w.width, stream());
  });
}

template <summation kOrder>
const auto library = [](auto& w) { return w.with_trial(library_on_first<kOrder>(w, w.n)); };

const auto ceiling = [](auto& w) {
  return stream_ceiling(w.input.data(), w.input.bytes(), w.touched_bytes);
};

std::string refusal(const std::string& strategy, const Axes& axes) {
  const i64 width = axes.number("width");
  const i64 bytes = width * (axes.is("type", "bf16") ? 2 : 4);
  if (std::max(axes.number("n"), axes.number("bins")) * width > 1 << 30)
    return "the values or the output would have over 2^30 elements";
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

constexpr const char* kSortsAndSums =
    "sums in f32 and usually sorts the keys first (not for few rows, or for narrow rows without a "
    "frequent key)";

const Axis kTypes{"type", {"f32", "bf16"}};

Inputs job(i64 n, Axis width, i64 bins, const char* keys) {
  return cross({kTypes, {"n", {n}}, width, {"bins", {bins}}, {"keys", {keys}}});
}

Inputs twenty_cases() {
  const auto wide = [](i64 width) { return Axis{"width", {width}}; };
  Inputs all;
  for (const Inputs& each :
       {job(65'536, wide(768), 50'257, "zipf"),  // embeddings
        job(65'536, wide(4096), 128'256, "zipf"), job(65'536, wide(768), 50'257, "padded"),
        job(131'072, wide(2048), 16'384, "uniform"),   // experts
        job(8'000'000, wide(16), 500'000, "uniform"),  // graphs
        job(4'000'000, wide(128), 170'000, "uniform"), job(4'000'000, wide(128), 170'000, "zipf"),
        job(4'000'000, wide(128), 170'000, "sorted"),
        job(2'000'000, wide(64), 64, "sorted"),       // pooling
        job(2'000'000, wide(64), 256, "uniform")}) {  // k-means
    all.insert(all.end(), each.begin(), each.end());
  }
  return all;
}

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
         .peer_calls = {"global", "global_vector", "global_vector_long", "bulk_reduce"},
         .peer_title = "the best atomic kernel"})
        .strategy(
            as_plain(
                {.name = "global", .about = "One atomicAdd per four bytes", .title = "atomicAdd"}),
            typed(by_words))
        .advice(plain_atomics_advice())
        .strategy({.name = "global_vector",
                   .about = "16-byte atomics. Each thread takes eight rows, and first sums "
                            "consecutive rows with equal keys.",
                   .title = "16-byte atomicAdd"},
                  typed(by_vectors<8>))
        .advice(atomics_that(
            "adds 16 bytes per atomic and merges up to 8 consecutive rows with equal keys"))
        .strategy({.name = "global_vector_long",
                   .about = "Like global_vector, with 64 rows per thread, which suits sorted keys",
                   .title = "16-byte atomicAdd, 64 rows"},
                  typed(by_vectors<64>))
        .advice(atomics_that(
            "adds 16 bytes per atomic and merges up to 64 consecutive rows with equal keys"))
        .strategy({.name = "bulk_reduce",
                   .about = "cp.reduce.async.bulk adds each row from shared memory",
                   .title = "cp.reduce.async.bulk"},
                  typed(in_bulk))
        .advice(atomics_that("adds a whole row with one bulk reduction"))
        .strategy(as_tuned({.name = "tuned",
                            .about = "The library's call, which usually sorts the keys first",
                            .title = "contend::scatter_add_rows"}),
                  typed(library<summation::any_order>))
        .advice({.technique = kSortsAndSums, .preference = 2})
        .strategy(as_tuned({.name = "tuned_deterministic",
                            .about = "Like tuned, with bit-identical results on every run",
                            .title = "scatter_add_rows<summation::deterministic>"}),
                  typed(library<summation::deterministic>))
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
                   {"keys"}},
                  refusal)
        .fault("drops_the_last_row",
               typed([](auto& w) { return library_on_first<summation::any_order>(w, w.n - 1); }))
        .sweep(
            {.title =
                 "Shapes from embeddings, mixtures of experts, graph networks, pooling and k-means",
             .inputs = twenty_cases()})
        .sweep({.title = "By the width of a row",
                .inputs = job(500'000, {"width", {8, 32, 128, 512}}, 50'000, "uniform"),
                .along = "width"})
        .sweep({.title = "Rows whose size is not a multiple of 16 bytes",
                .inputs = job(500'000, {"width", {2, 6, 50, 150}}, 50'000, "uniform"),
                .strategies = {"global", "tuned", "tuned_deterministic", "ceiling"},
                .along = "width"});

}  // namespace
}  // namespace contend::bench::rows_family
