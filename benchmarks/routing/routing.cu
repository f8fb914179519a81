// The `routing` family: handing out slots, as a mixture of experts does.
#include <algorithm>
#include <array>
#include <vector>

#include "routing/slots.cuh"
#include "support/each.cuh"
#include "support/in_kernel.hpp"

namespace contend::bench::routing_family {
namespace {

struct Routing : Workload {
  explicit Routing(const Axes& axes)
      : tokens(axes.number("n")),
        per_token(axes.number("chosen")),
        counts(axes.number("experts"), kContended) {
    items = tokens * per_token;
    cache = Cache::warm;
    placements = kPlacements;
    choose_experts();
    slots = DeviceArray<int>(items);
    lists = DeviceArray<int>(counts.size() * capacity);
  }

  // Each token chooses different experts, all equally likely.
  void choose_experts() {
    constexpr u64 kSeed = 41;
    std::vector<int> experts(items);
    std::vector<int> in_order(items);
    std::vector<int> totals(counts.size());
    u64 draws = 0;
    for (i64 token = 0; token < tokens; ++token) {
      std::vector<int> own;
      while (std::ssize(own) < per_token) {
        const int expert = random_below(kSeed, draws++, totals.size());
        if (std::ranges::count(own, expert) != 0) continue;
        experts[own.size() * tokens + token] = expert;
        in_order[own.size() * tokens + token] = totals[expert]++;
        own.push_back(expert);
      }
    }
    capacity = std::ranges::max(totals);
    choices = DeviceArray<int>(experts);
    planned = DeviceArray<int>(in_order);
    expected_counts = DeviceArray<int>(totals);
  }

  void reset() override {
    counts.clear();
    slots.poison();
    lists.poison();
  }

  Check verify() override {
    const Check counted = check_equal(counts, expected_counts, "counts");
    return counted.failed() ? counted : check_slots();
  }

  // Two tokens with one slot cannot both find themselves in it.
  Check check_slots() const {
    return check_each(
        items, "slots",
        [r = routes(), sizes = expected_counts.data(), tokens = tokens] __device__(i64 i) {
          const int expert = r.choices[i];
          return r.slots[i] < 0 || r.slots[i] >= sizes[expert] ||
                 r.lists[expert * i64{r.capacity} + r.slots[i]] != i % tokens;
        });
  }

  Routes routes() const {
    return {choices.data(), slots.data(),       counts.data(), lists.data(),
            planned.data(), int(counts.size()), capacity};
  }

  i64 tokens, per_token;
  int capacity = 0;
  DeviceArray<int> counts, choices, slots, lists, planned, expected_counts;
};

template <class Reserve>
Launch routing(Routing& w) {
  Grid grid = grid_for(w.tokens, kRoutingThreads);
  if (std::is_same_v<Reserve, SlotsByBlock>) grid.shared_bytes = require_shared(w.counts.bytes());
  const auto kernel = w.per_token == 2 ? route_tokens<2, Reserve> : route_tokens<8, Reserve>;
  return {[=, &w] { launch(kernel, grid, w.routes()); }};
}

Launch without_atomics(Routing& w) {
  return {.run = routing<SlotsAsPlanned>(w).run, .verify = [&w] { return w.check_slots(); }};
}

// The counts come out right, but one token takes a slot that is another's.
struct OneSlotTwice {
  __device__ int operator()(int* count, int expert) const {
    const int slot = atomicAdd(count, 1);
    return expert == 0 && slot == 1 ? 0 : slot;
  }
};

std::string refusal(const std::string& /*strategy*/, const Axes& axes) {
  const i64 chosen = axes.number("chosen");
  if (chosen != 2 && chosen != 8) return "a token chooses 2 or 8 experts";
  if (axes.number("experts") < chosen) return "there are too few experts to choose from";
  return axes.number("n") % kRoutingThreads == 0 ? "" : "n must be a multiple of 256";
}

Inputs models(std::initializer_list<std::array<i64, 3>> sizes) {
  Inputs inputs;
  for (const auto& [experts, chosen, n] : sizes)
    inputs.push_back(cross({{"experts", {experts}}, {"chosen", {chosen}}, {"n", {n}}})[0]);
  return inputs;
}

const auto declared =
    Declare<Routing>({.name = "routing",
                      .question =
                          "How should threads take slots in lists, as tokens do in the lists "
                          "of their experts?",
                      .unit = "us",
                      .item = "slot",
                      .peer = "global"})
        .strategy(described_as(atomic_per_value(), "One atomicAdd per slot"),
                  routing<OneAtATime<SlotByAtomic>>)
        .strategy({.name = "by_warp",
                   .about = "One atomicAdd per expert and warp, with cooperative groups",
                   .title = "labeled_partition"},
                  routing<OneAtATime<SlotByPartition>>)
        .strategy({.name = "by_block",
                   .about = "Counts in shared memory, then one atomicAdd per expert and block",
                   .title = "per block, by hand"},
                  routing<SlotsByBlock>)
        .strategy(in_library({.name = "warp_merged",
                              .about = "One call of contend::warp_reserve for each slot",
                              .title = "contend::warp_reserve"}),
                  routing<OneAtATime<SlotByWarpReserve>>)
        .strategy(
            as_tuned({.name = "tuned",
                      .about = "One call of contend::block_reserve for all of a token's slots",
                      .title = "contend::block_reserve"}),
            routing<SlotsByBlockReserve>)
        .strategy(no_atomics(), without_atomics)
        .settable({{"experts", 2, 1 << 20}, {"chosen", 2, 8}, {"n", kRoutingThreads, 1 << 22}},
                  refusal)
        .fault("hands_out_one_slot_twice", routing<OneAtATime<OneSlotTwice>>)
        .sweep({.title = "The sizes of real models",
                .inputs = models({{256, 8, 16'384}, {128, 8, 16'384}, {8, 2, 65'536}})})
        .sweep({.title = "So many lists that a block has little to merge",
                .inputs = models({{8192, 2, 1 << 20}})});

}  // namespace
}  // namespace contend::bench::routing_family
