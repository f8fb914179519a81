// The strategies of the `histogram` family on CUDA.
#include "contend/histogram.cuh"

#include <bit>
#include <cub/device/device_histogram.cuh>
#include <limits>

#include "histogram/baselines.cuh"
#include "histogram/cluster.cuh"
#include "histogram/family.hpp"
#include "histogram/input.cuh"
#include "histogram/op_sweeps.hpp"
#include "histogram/samples.cuh"
#include "support/by_kind.hpp"
#include "support/ceiling.hpp"
#include "support/sorting.hpp"

namespace contend::bench::histogram_family {
namespace {

using detail::KeyIsBin;

std::unique_ptr<Workload> build(const Axes& axes) {
  if (!axes.has("samples")) return std::make_unique<Histogram>(axes);
  if (axes.is("op", "sum")) return std::make_unique<Samples<float>>(axes);
  return std::make_unique<Samples<u32>>(axes);
}

// A strategy's forms for keys, for counting samples, and for summing their weights.
const auto in_each_form = by_kind<Histogram, Samples<u32>, Samples<float>>;

template <class Key>
Launch in_global(Histogram& w, void (*kernel)(const Key*, i64, u32*), const Key* keys) {
  Grid grid = resident_grid(kernel, 256);
  grid.blocks = std::min(grid.blocks, grid_for(w.items).blocks);
  return w.counting(kernel, grid, keys, w.counts);
}

Launch global(Histogram& w) {
  return w.visit([&]<class Key>(const Key* keys) {
    return in_global(w, count_with_global_atomics<Key>, keys);
  });
}

Launch warp_merged(Histogram& w) {
  return w.visit(
      [&]<class Key>(const Key* keys) { return in_global(w, count_merging_warps<Key>, keys); });
}

Launch run_merged(Histogram& w) {
  Launch launch = in_global<u32>(w, count_merging_runs, w.words().data());
  launch.depends_on_card = w.one_bin;
  return launch;
}

Launch block_copy(Histogram& w) {
  return w.visit([&]<class Key>(const Key* keys) {
    const Grid grid = resident_grid(count_in_block_copy<Key>, 1024, w.counts.bytes());
    return w.counting(count_in_block_copy<Key>, grid, keys, w.counts, w.bins);
  });
}

// Runs one of the library's kernels that keep a copy of the bins per block, without the library's
// choice of kernel.
template <class Key, class Kernel>
Launch library_copy(Histogram& w, const Key* keys, Kernel kernel, const Grid& grid) {
  require_shared(grid.shared_bytes);
  return w.counting(kernel, grid, keys, KeyIsBin{u32(w.bins)}, w.counts);
}

template <int kColumns>
Launch wide_copy(Histogram& w) {
  return w.visit([&]<class Key>(const Key* keys) {
    const std::size_t bytes = detail::shared_copy_bytes<kColumns>(w.bins);
    return library_copy(w, keys, detail::count_in_shared<kColumns, const Key*, KeyIsBin, u32>,
                        detail::grid_of_copies<Key>(w.items, bytes, library_device()));
  });
}

template <int kParts, bool kMergeRuns>
Launch packed_copy(Histogram& w) {
  return library_copy(
      w, w.words().data(), detail::count_packed<kParts, kMergeRuns, const u32*, KeyIsBin, u32>,
      detail::grid_of_packed_copies<kParts, u32>(w.items, w.bins, library_device()));
}

Launch cluster_copy(Histogram& w) {
  require_sm(90, count_in_cluster, "clusters");
  const u64 share = std::bit_ceil<u64>(ceil_div(w.bins, kClusterBlocks));
  const Grid grid{gpu().sm_count / kClusterBlocks * kClusterBlocks, detail::kCopyThreads,
                  require_shared(detail::shared_words_bytes(share))};
  return w.counting(count_in_cluster, grid, w.words().data(), w.counts, std::countr_zero(share));
}

// Runs the library with this choice of engine in place of its own.
Launch with_engine(Histogram& w, detail::Choice choice) {
  return with_temp_storage([=, &w, keys = static_cast<const u32*>(w.words().data()),
                            device = library_device()](void* temp, std::size_t& bytes) {
    return detail::count_keys({temp, bytes}, keys, w.items, KeyIsBin{u32(w.bins)}, w.counts.data(),
                              w.bins, choice, device, stream());
  });
}

Launch hot_cache(Histogram& w) {
  return with_engine(w, detail::choose_cache(w.items, 4, 4.0 * w.bins, library_device()));
}

Launch partitioned(Histogram& w) {
  if (!detail::PartitionPlan<u32>(w.items, w.bins, library_device()).possible())
    throw Skip("needs more buckets than this GPU's shared memory allows");
  return with_engine(w, {detail::Engine::partition});
}

// With integer levels CUB finds a key's bin by a 64-bit division, and with float ones by a
// multiplication. Neither is faster on every input.
template <class Level>
Launch cub_histogram(Histogram& w) {
  if (w.bins > i64{1} << std::numeric_limits<Level>::digits)
    throw Skip("needs more bins than a float counts exactly");
  return w.visit([&w](const auto* keys) {
    const auto call = [=, &w](void* temp, std::size_t& bytes) {
      const int bins = static_cast<int>(w.bins);
      return cub::DeviceHistogram::HistogramEven(temp, bytes, keys, w.counts.data(), bins + 1,
                                                 Level{0}, static_cast<Level>(bins),
                                                 static_cast<int>(w.items), stream());
    };
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    if (bytes / sizeof(u32) > INT_MAX) {
      throw Skip("needs " + std::to_string(bytes >> 30) +
                 " GiB for a copy of the bins a block, more than CUB's 32-bit index reaches");
    }
    Launch launch = with_temp_storage(call);
    launch.depends_on_card = w.one_bin && w.bins > 256;  // a hot word per block, in global memory
    return launch;
  });
}

Launch tuned_on_first(Histogram& w, i64 n) {
  Launch launch = w.visit([=, &w](const auto* keys) {
    return with_temp_storage([=, &w](void* temp, std::size_t& bytes) {
      return contend::histogram(temp, bytes, keys, n, w.counts.data(), w.bins, stream());
    });
  });
  // One H100 takes 10% less time than others here, for a reason that is not known.
  launch.depends_on_card = w.bins == 65536 && n == 1 << 20;
  return launch;
}

Launch ceiling(Histogram& w) {
  return w.visit([&](const auto* keys) { return stream_ceiling(keys, w.bytes, w.counts.bytes()); });
}

const auto samples_ceiling = [](auto& w) {
  return stream_ceiling(w.input.data(), w.bytes, w.totals.bytes());
};

std::string refusal(const std::string& /*strategy*/, const Axes& axes) {
  if (axes.has("samples") != axes.is("type", "f32"))
    return "keys are integers, and samples are f32";
  if (axes.has("samples") && axes.number("bins") > kMostEvenBins)
    return "float samples can be checked in at most 2^18 bins";
  if (axes.is("type", "u8") && axes.number("bins") > 256)
    return "8-bit keys allow at most 256 bins";
  if (axes.has("skew_percent") && !axes.is("keys", "zipf")) return "only zipf keys have a skew";
  return {};
}

const auto declared =
    Declare<Histogram>(asking(kQuestion, {.peer = "cub",
                                          .build = build,
                                          .peer_calls = {"cub", "cub_float"},
                                          .peer_title = "CUB's best call"}))
        .strategy<Workload>(kGlobal,
                            in_each_form(global, samples_in_global<u32>, samples_in_global<float>))
        .advice(plain_atomics_advice())
        .strategy({.name = "warp_merged",
                   .about = "Warp aggregation: lanes with the same key share one global atomic",
                   .title = "contend::warp_add"},
                  warp_merged)
        .advice({.technique = "merges a warp's equal keys into one atomic", .preference = 5})
        .strategy({.name = "run_merged",
                   .about = "One global atomic per run of consecutive equal keys",
                   .title = "merged runs"},
                  run_merged)
        .advice({.technique = "issues one atomic per run of consecutive equal keys"})
        .strategy({.name = "sort_runs",
                   .about = "CUB's radix sort, then its run-length encoding",
                   .title = "CUB's sort and count"},
                  [](Histogram& w) { return sort_and_count_runs(w.words(), w.counts); })
        .advice({.technique = "sorts the keys and needs no atomic on the output", .preference = 6})
        .strategy<Workload>(kShared, in_each_form(block_copy, samples_in_block_copy<u32>,
                                                  samples_in_block_copy<float>))
        .strategy(kSharedWide, wide_copy<1>)
        .strategy(in_library({.name = "lane_private",
                              .about = "Like shared_wide, with one copy of the bins per lane",
                              .title = "copy per lane"}),
                  wide_copy<32>)
        .strategy(
            in_library(
                {.name = "packed",
                 .about =
                     "One copy of the bins per block, with two 16-bit counters per 32-bit word",
                 .title = "16-bit counters"}),
            packed_copy<1, false>)
        .strategy(in_library({.name = "packed_runs",
                              .about = "Like packed, but first merges runs of equal keys",
                              .title = "16-bit counters, merged runs"}),
                  packed_copy<1, true>)
        .strategy(in_library({.name = "packed_halves",
                              .about = "Like packed_runs, but two blocks read each key, and each "
                                       "counts half of the bins",
                              .title = "16-bit counters, two blocks"}),
                  packed_copy<2, true>)
        .strategy({.name = "cluster",
                   .about = "One copy of the bins per cluster, split across the shared memory of "
                            "its two blocks",
                   .title = "copy per cluster"},
                  cluster_copy)
        .strategy(in_library({.name = "hot_cache",
                              .about = "Merges runs of equal keys, counts frequent keys in shared "
                                       "memory, and uses global atomics for the rest",
                              .title = "cache of hot keys"}),
                  hot_cache)
        .advice({.technique =
                     "merges runs of equal keys and counts the frequent keys in shared memory"})
        .strategy(in_library({.name = "partitioned",
                              .about = "Partitions the keys by their high bits, and then counts "
                                       "each part in shared memory",
                              .title = "partition, then count"}),
                  partitioned)
        .advice(
            {.technique = "partitions the keys so that each part can be counted in shared memory"})
        .strategy({.name = "cub",
                   .about = "cub::DeviceHistogram::HistogramEven, with int levels",
                   .title = "CUB with int levels",
                   .note = "CUB counts in shared memory only up to 256 bins, and in global memory "
                           "beyond that."},
                  cub_histogram<int>)
        .advice(
            {.technique = "merges runs of equal keys and counts in one copy of the bins per block",
             .preference = 2,
             .column = Advice::Column::cub})
        .strategy<Workload>({.name = "cub_float",
                             .about = "cub::DeviceHistogram::HistogramEven, with float levels",
                             .title = "CUB with float levels"},
                            by_kind<Histogram, Samples<u32>>(cub_histogram<float>, samples_by_cub))
        .advice(
            {.technique = "merges runs of equal keys and counts in one copy of the bins per block",
             .preference = 3,
             .column = Advice::Column::cub})
        .strategy<Workload>(
            as_tuned({.name = "tuned",
                      .about = "The library's call, which chooses a kernel for the input. For sums "
                               "of weights, it is contend::weighted_histogram.",
                      .title = "contend::histogram"}),
            in_each_form([](Histogram& w) { return tuned_on_first(w, w.items); },
                         samples_by_library<0, u32>, samples_by_library<0, float>))
        .advice({.preference = 4})
        .strategy<Workload>(ceiling_strategy(),
                            in_each_form(ceiling, samples_ceiling, samples_ceiling))
        .settable({{"type"},
                   {"bins", 1, 1 << 26},
                   {"keys"},
                   {"samples"},
                   {"skew_percent", 0, 1000},
                   {"n", 1, 1 << 30, 1 << 18}},
                  refusal)
        .fault("drops_the_last_key", [](Histogram& w) { return tuned_on_first(w, w.items - 1); })
        .fault<Samples<u32>>("drops_the_last_sample", samples_by_library<1, u32>)
        .fault<Samples<float>>("drops_the_last_weight", samples_by_library<1, float>)
        .sweeps(cuda_sweeps())
        .sweeps(op_sweeps())
        .sweeps(threshold_sweeps());

}  // namespace
}  // namespace contend::bench::histogram_family
