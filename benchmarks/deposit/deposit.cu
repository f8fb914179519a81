// The `deposit` family: particle-to-grid in the material point method.
#include "deposit/adders.cuh"
#include "support/record_sums.cuh"

namespace contend::bench::deposit_family {
namespace {

constexpr u32 kPerCell = 8;

enum class Order { sorted, uneven, nearly_sorted, interleaved, shuffled };

__device__ u32 cell_of(u32 particle, u32 n, Order order) {
  constexpr u64 kSeed = 21;
  if (order == Order::interleaved) return particle % (n / kPerCell);
  if (order == Order::uneven) {
    // Each two cells share their particles at random.
    const u32 pair = particle / (2 * kPerCell);
    return 2 * pair + (particle % (2 * kPerCell) > random_below(kSeed, pair, 2 * kPerCell - 1));
  }
  if (order == Order::nearly_sorted) particle = particle / 32 * 32 + shuffle_bits(particle % 32, 5);
  if (order == Order::shuffled) {
    // The permutation's cycle comes back below n, at the latest where it began.
    do {
      particle = shuffle_bits(particle, 32 - __clz(n - 1));
    } while (particle >= n);
  }
  return particle / kPerCell;
}

struct Deposit : RecordSums<Deposit, kNodeValues> {
  static_assert(kGranule == kDepositThreads);

  explicit Deposit(const Axes& axes) : threads(axes.number("n")), particles(threads) {
    items = threads;
    while (i64{cells} * cells * cells * kPerCell < threads) ++cells;
    place_particles(axes.is("order", "sorted")          ? Order::sorted
                    : axes.is("order", "uneven")        ? Order::uneven
                    : axes.is("order", "nearly_sorted") ? Order::nearly_sorted
                    : axes.is("order", "interleaved")   ? Order::interleaved
                                                        : Order::shuffled);
    expect_sums(i64{side()} * side() * side());
  }

  void place_particles(Order order) const {
    for_each_index(
        threads, [=, to = particles.data(), n = threads, cells = cells] __device__(i64 i) {
          constexpr u64 kSeed = 22;
          u32 cell = cell_of(i, n, order);
          to[i].mass = random_between(kSeed, 8 * i + 6, 0.5, 1.5);
          for (int axis = 0; axis < 3; ++axis, cell /= cells) {
            to[i].position[axis] = cell % cells + random_between(kSeed, 8 * i + axis, 0.51, 1.49);
            to[i].velocity[axis] = random_between(kSeed, 8 * i + 3 + axis, -1, 1);
          }
        });
  }

  u32 side() const { return cells + 2; }

  template <class Adder, class Sum>
  void queue(Sum* to, i64 first, i64 end) const {
    launch(deposit_particles<Adder, Sum>, grid_for(end - first, kDepositThreads),
           particles.data() + first, side(), to);
  }

  i64 threads;
  DeviceArray<Particle> particles;
  u32 cells = 1;  // along each axis
};

Launch by_vectors(Deposit& w) {
  require_sm(90, deposit_particles<AddVector, float>, "atomics on four floats");
  return Deposit::adding<AddVector>(w);
}

struct DropOneParticle : AddEachValue {
  __device__ void operator()(u32 node, const float (&values)[kNodeValues]) const {
    if (thread_index() != kDepositThreads - 1) AddEachValue::operator()(node, values);
  }
};

std::string refusal(const std::string& /*strategy*/, const Axes& axes) {
  return axes.number("n") % kDepositThreads == 0 ? "" : "n must be a multiple of 256";
}

const auto declared =
    Declare<Deposit>({.name = "deposit",
                      .question = "How should particles add their mass and momentum to the 27 grid "
                                  "nodes around them?",
                      .unit = "us",
                      .item = "particle",
                      .peer = "global"})
        .strategy(atomic_per_value(), Deposit::adding<AddEachValue>)
        .strategy({.name = "vector",
                   .about = "One 16-byte atomicAdd for a node's four values",
                   .title = "atomicAdd on float4"},
                  by_vectors)
        .strategy(
            {.name = "runs",
             .about = "Finds runs of lanes in one cell, once, and sums each by shuffles. Then "
                      "like vector, where the GPU has it.",
             .title = "shuffles over runs"},
            Deposit::adding<AddByRuns>)
        .strategy(warp_add_per_value(), Deposit::adding<WarpAddEachValue>)
        .strategy(in_library({.name = "warp_array",
                              .about = "One call of contend::warp_add for a node's four values",
                              .title = "contend::warp_add"}),
                  Deposit::adding<WarpAddRecord>)
        .strategy(
            as_tuned({.name = "tuned",
                      .about = "Like warp_array, with one grouping of the lanes for all nodes",
                      .title = "contend::warp_grouping"}),
            Deposit::adding<AddWithGrouping>)
        .strategy(no_atomics(), Deposit::without_atomics)
        .settable({{"order"}, {"n", kDepositThreads, 1 << 26}}, refusal)
        .fault("drops_one_particle", Deposit::adding<DropOneParticle>)
        .sweep({.title =
                    "Eight particles per cell: sorted by cell, with each lane in the next cell, "
                    "and shuffled",
                .inputs =
                    cross({{"order", {"sorted", "interleaved", "shuffled"}}, {"n", {4'096'000}}})})
        .sweep({.title = "Sorted, with 1 to 15 particles per cell; and sorted, but shuffled within "
                         "each warp",
                .inputs = cross({{"order", {"uneven", "nearly_sorted"}}, {"n", {4'096'000}}})});

}  // namespace
}  // namespace contend::bench::deposit_family
