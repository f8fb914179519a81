// The `boosting` family: the gradient histograms of boosted decision trees.
#include "boosting/histograms.cuh"
#include "support/each.cuh"
#include "support/in_kernel.hpp"

namespace contend::bench::boosting_family {
namespace {

constexpr i64 kMostRows = 1 << 21;

// The sum at this index is the first of the two that item i of Table::bins adds to.
__device__ u32 first_sum(const Table& table, i64 i) {
  const u32 group = i / (table.rows * kGroupFeatures);
  return group * kGroupSums + first_sum_in_group(i % kGroupFeatures, table.bins[i]);
}

struct Boosting : Workload {
  explicit Boosting(const Axes& axes)
      : gradients(axes.number("n")),
        bins(gradients.size() * kFeatures),
        sums(kFeatureGroups * kGroupSums, kContended),
        expected(sums.size()) {
    items = bins.size();
    cache = Cache::warm;
    placements = kPlacements;
    fill_table(axes.is("features", "skewed"));
    expect_sums();
  }

  // Gradients are 1 to 8 eighths of either sign, and hessians 1 to 8 thirty-seconds, as in
  // quantised training. Up to kMostRows, every float sum is then exact, so the check finds one lost
  // update.
  void fill_table(bool skewed) const {
    for_each_index(gradients.size(), [to = gradients.data()] __device__(i64 i) {
      constexpr u64 kSeed = 31;
      const u64 bits = random_bits(kSeed, i);
      to[i] = {(bits % 8 + 1) / (bits & 64 ? -8.0F : 8.0F), (bits / 8 % 8 + 1) / 32.0F};
    });
    for_each_index(bins.size(), [=, to = bins.data()] __device__(i64 i) {
      constexpr u64 kSeed = 32;
      const u32 feature = i % kGroupFeatures;
      const bool usual = skewed && feature % 2 == 0 && random_below(kSeed, 2 * i, 10) < 8;
      to[i] = usual ? random_below(kSeed + 1, feature, kFeatureBins)
                    : random_below(kSeed, 2 * i + 1, kFeatureBins);
    });
  }

  // In integers, which no strategy's rounding or scale can affect.
  void expect_sums() const {
    const DeviceArray<int> counts(sums.size());
    counts.clear();
    for_each_index(bins.size(), [to = counts.data(), table = table()] __device__(i64 i) {
      const float2 pair = table.gradients[i / kGroupFeatures % table.rows];
      atomicAdd(to + first_sum(table, i), int(pair.x * 8));
      atomicAdd(to + first_sum(table, i) + 1, int(pair.y * 32));
    });
    for_each_index(sums.size(), [to = expected.data(), counts = counts.data()] __device__(i64 i) {
      to[i] = counts[i] / (i % 2 == 0 ? 8.0F : 32.0F);
    });
    synchronize();
  }

  void reset() override { sums.clear(); }
  Check verify() override { return check_equal(sums, expected, "sums"); }
  Table table() const { return {bins.data(), gradients.data(), u32(gradients.size())}; }

  DeviceArray<float2> gradients;
  DeviceArray<u8> bins;
  DeviceArray<float> sums, expected;
};

template <class Sums>
Grid grid_of(bool has_copy) {
  const std::size_t shared_bytes = has_copy ? kGroupSums * sizeof(typename Sums::Cell) : 0;
  Grid grid = resident_grid(build_histograms<Sums>, kBoostingThreads, shared_bytes);
  grid.blocks = std::max<i64>(1, grid.blocks / kFeatureGroups) * kFeatureGroups;
  return grid;
}

template <class Sums, bool kHasCopy = true>
Launch in_floats(Boosting& w) {
  return {[&w, grid = grid_of<Sums>(kHasCopy)] {
    launch(build_histograms<Sums>, grid, w.table(), w.sums.data());
  }};
}

template <class Sums>
__global__ void convert_sums(const typename Sums::Cell* totals, float* sums) {
  sums[thread_index()] = Sums::value_of(totals[thread_index()]);
}

template <class Sums>
Launch in_fixed_point(Boosting& w) {
  const DeviceArray<typename Sums::Cell> totals(w.sums.size(), kContended);
  return {.run =
              [=, &w, grid = grid_of<Sums>(true)] {
                launch(build_histograms<Sums>, grid, w.table(), totals.data());
                launch(convert_sums<Sums>, grid_for(totals.size()), totals.data(), w.sums.data());
              },
          .reset = [=] { totals.clear(); },
          .temp_bytes = totals.bytes()};
}

Launch without_atomics(Boosting& w) {
  const Grid grid = grid_of<SumsInRegister>(false);
  const DeviceArray<u32> checksums(grid.blocks * grid.threads);
  const u32 expected = sum_over(w.bins.size(), [table = w.table()] __device__(i64 i) {
    const float2 pair = table.gradients[i / kGroupFeatures % table.rows];
    return SumsInRegister::term(first_sum(table, i) % kGroupSums, {pair.x, pair.y});
  });
  return {
      .run = [=,
              &w] { launch(build_histograms<SumsInRegister>, grid, w.table(), checksums.data()); },
      .reset = [=] { checksums.poison(); },
      .verify =
          [=] {
            return check_figure("the checksum", u32(sum_of(checksums.data(), checksums.size())),
                                expected);
          }};
}

struct DropOneUpdate : SumsInShared<false> {
  using SumsInShared::SumsInShared;
  bool dropped = thread_index() != 0;

  __device__ void add(u32 index, const float (&pair)[2]) {
    if (dropped) SumsInShared::add(index, pair);
    dropped = true;
  }
};

constexpr const char* kNeedsBound = "The caller must know a bound on the values.";

const auto declared =
    Declare<Boosting>({.name = "boosting",
                       .question = "How should a block sum floats in shared memory, as for the "
                                   "histograms of gradient boosting?",
                       .unit = "us",
                       .item = "update of a gradient and a hessian",
                       .peer = "shared"})
        .strategy(atomic_per_value(), in_floats<SumsInGlobal, false>)
        .strategy({.name = "shared",
                   .about = "One atomicAdd per value, to the block's own copy in shared memory",
                   .title = "atomicAdd in shared memory"},
                  in_floats<SumsInShared<false>>)
        .strategy({.name = "two_words",
                   .about = "Like shared, in 64-bit fixed point that is added as two 32-bit words",
                   .caveat = kNeedsBound,
                   .title = "fixed point by hand"},
                  in_fixed_point<SumsInTwoWords>)
        .strategy(warp_add_per_value(), in_floats<SumsInShared<true>>)
        .strategy(in_library({.name = "accumulator",
                              .about = "contend::block_accumulator with cells of float",
                              .title = "block_accumulator<float>"}),
                  in_floats<SumsInAccumulator<float>>)
        .strategy(as_tuned({.name = "tuned",
                            .about = "contend::block_accumulator in fixed point. The time includes "
                                     "converting the sums to float.",
                            .caveat = kNeedsBound,
                            .title = "block_accumulator<fixed_sum>"}),
                  in_fixed_point<SumsInAccumulator<fixed_sum>>)
        .strategy(no_atomics(), without_atomics)
        .settable({{"features"}, {"n", 1, kMostRows}})
        .fault("drops_one_update", in_floats<DropOneUpdate>)
        .sweep({.title = "32 features of 256 bins. If skewed, half of them have 80% of the rows in "
                         "one bin.",
                .inputs = cross({{"features", {"skewed", "uniform"}}, {"n", {kMostRows}}})});

}  // namespace
}  // namespace contend::bench::boosting_family
