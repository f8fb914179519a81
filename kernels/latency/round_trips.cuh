// Two parties count up in turns through one word. Relaxed: the word carries no other data.
#pragma once

#include <cooperative_groups.h>

#include "common/atomic.cuh"
#include "common/patience.cuh"

namespace contend::bench {

// One party writes the odd numbers and the other the even ones, from `count` on. False if it gave
// up.
template <cuda::thread_scope kScope>
__device__ bool rally(u32& word, u32 count, u32 trips, bool serves, SpinLimit limit) {
  const auto ball = atomic<kScope>(word);
  for (const u32 end = count + 2 * trips; count != end; count += 2) {
    if (serves) ball.store(count + 1, kRelaxed);
    if (!spin_until(limit, [&] { return ball.load(kRelaxed) == count + (serves ? 2 : 1); }))
      return false;
    if (!serves) ball.store(count + 2, kRelaxed);
  }
  return true;
}

struct Tournament {
  // A trip's time depends on where its word lives, so each pair averages over this many lines.
  static constexpr u32 kLines = 32;
  static constexpr u32 kTripsPerLine = 2;
  static constexpr u32 kTrips = kLines * kTripsPerLine;

  Line* words;  // [block][kLines]: the lower block of a pair lends its own
  u32* cycles;  // [block][block]: for kTrips
  u32* sm_ids;  // [block]
  SpinLimit limit;
};

// Every pair of blocks meets once, and in each round every block is in one pair at most. A block is
// one thread, alone on its SM.
static __global__ void play_tournament(Tournament t) {
  const auto grid = cooperative_groups::this_grid();
  const u32 me = blockIdx.x;
  asm("mov.u32 %0, %%smid;" : "=r"(t.sm_ids[me]));
  for (u32 round = 0; round < gridDim.x; ++round) {
    const u32 other = (round + gridDim.x - me) % gridDim.x;
    Line* words = t.words + min(me, other) * Tournament::kLines;
    const u32 count = atomic(words[0].word).load(kRelaxed);
    grid.sync();
    if (other != me) {
      const auto start = static_cast<u32>(clock());
      bool playing = true;
      for (u32 line = 0; line < Tournament::kLines && playing; ++line) {
        playing =
            rally<kDevice>(words[line].word, count, Tournament::kTripsPerLine, me < other, t.limit);
      }
      if (me < other) t.cycles[me * gridDim.x + other] = static_cast<u32>(clock()) - start;
    }
    grid.sync();
  }
}

// The GPU's side of the round trips to the CPU, through pinned memory.
static __global__ void serve_to_host(u32* word, u32 trips, SpinLimit limit) {
  rally<cuda::thread_scope_system>(*word, 0, trips, true, limit);
}

}  // namespace contend::bench
