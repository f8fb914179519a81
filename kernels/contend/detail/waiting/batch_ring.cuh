// The part of a work_queue that all warps share: a ring of batches of up to 32 tasks.
//
// A warp that gives takes a ticket at the tail, and an idle warp one at the head, even ahead of the
// tail. So each idle warp polls a word of its own. When the head leads by the number of warps, all
// are idle and nothing is left, and only then does any leave.
#pragma once

#include <cstdint>
#include <cuda/atomic>

#include "contend/detail/waiting/watchdog.cuh"
#include "contend/detail/warp.cuh"

namespace contend {

enum class queue_status : int {
  done,  // every task ran, once
  full,  // the run stopped early, because tasks had no room
};

namespace detail {

// A sector to itself, since a store is slow while others poll its neighbours.
struct alignas(32) Signal {
  unsigned word;
};

// Everything but `tasks` is zero at the start.
template <class Task>
struct BatchRing {
  unsigned long long* ends;  // the head above the tail, so that one atomic reads both
  Signal* stops;             // one a block
  Signal* pulses;            // one a block; it changes as long as the block gets through its tasks
  Signal* states;            // one a slot
  Task* tasks;               // 32 a slot
  unsigned slots;
  queue_status* status;

  // `lanes` call it together, to give `task_at(0)` to `task_at(count - 1)`. Returns whether
  // the ring already had batches that nobody was waiting for.
  template <class TaskAt>
  __device__ bool give(unsigned lanes, int count, TaskAt task_at) const {
    const int rank = rank_in(lanes);
    const int team = __popc(lanes);
    const unsigned batches = (count + kWarp - 1) / kWarp;
    // Relaxed: tickets order nothing; the slots' states do.
    unsigned long long seen = rank == 0 ? atomicAdd(ends, batches) : 0;
    seen = __shfl_sync(lanes, seen, first_lane(lanes));
    const auto tail = static_cast<unsigned>(seen);
    const std::int64_t new_tail = std::int64_t{tail} + batches;
    if (new_tail - static_cast<std::int64_t>(seen >> 32) > slots || new_tail > INT32_MAX) {
      *status = queue_status::full;
      stop_all(rank, team);
      return false;
    }

    // A slot's last batch has a taker by now, who may still be reading it. If this wait is stuck,
    // the new batch's taker reports it. With a fail() here, inside the user's task, the compiler
    // would no longer bring a warp's lanes together after a branch that pushes.
    bool free = true;
    for (unsigned ticket = tail + rank; ticket < tail + batches; ticket += team) {
      if (ticket >= slots) free &= wait_for(ticket, emptied(ticket - slots)) >= 0;
    }
    if (!__all_sync(lanes, free)) return false;
    __syncwarp(lanes);
    for (int i = rank; i < count; i += team) task(tail + i / kWarp, i % kWarp) = task_at(i);
    __syncwarp(lanes);
    // Release: the taker must see the tasks, and what was written before they were pushed.
    for (unsigned batch = rank; batch < batches; batch += team) {
      const unsigned size = min(count - static_cast<int>(batch) * kWarp, kWarp);
      state(tail + batch).store(filled(tail + batch) | size, cuda::memory_order_release);
    }
    return tail > seen >> 32;
  }

  // A whole warp calls it. Returns how many of its lanes got a task; 0 means that the run is over.
  // `backlog` is as give() returns it.
  __device__ int take(Task& own, bool& backlog) const {
    const int lane = lane_id();
    unsigned long long seen = lane == 0 ? atomicAdd(ends, 1ULL << 32) : 0;
    seen = __shfl_sync(kAllLanes, seen, 0);
    const auto ticket = static_cast<unsigned>(seen >> 32);
    backlog = static_cast<unsigned>(seen) > ticket + 1;
    if (ticket + 1 - static_cast<unsigned>(seen) == gridDim.x * (blockDim.x / kWarp)) {
      stop_all(lane, kWarp);
      return 0;
    }
    const int size = __shfl_sync(kAllLanes, lane == 0 ? wait_for(ticket, filled(ticket)) : 0, 0);
    if (size == kStuck) {
      fail("contend::work_queue",
           CONTEND_STUCK("Deadlock: the tasks have stopped. Does one wait for another?"));
    }
    if (size == kStopped) return 0;
    __syncwarp();
    if (lane < size) own = task(ticket, lane);
    __syncwarp();
    // Release: the next lap's giver must not overwrite the tasks before they are read.
    if (lane == 0) state(ticket).store(emptied(ticket), cuda::memory_order_release);
    return size;
  }

  // A whole warp calls it once a step, with their number. Relaxed: it carries no data.
  __device__ void show_progress(unsigned steps) const {
    if (steps % kStepsPerPulse != 0) return;
    // The block's warps share the word, so each sends numbers of its own.
    Atomic(pulses[blockIdx.x].word).store(steps + threadIdx.x / kWarp, cuda::memory_order_relaxed);
  }

 private:
  using Atomic = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
  static constexpr unsigned kSizeMask = 63;  // a state is the slot's step, above its batch's size
  static constexpr int kStopped = -1;
  static constexpr int kStuck = -2;
  // Longer naps leave more of the memory system to the working warps, and wake idle ones later.
  static constexpr unsigned kNapNs = 100;
  // Idle warps wait for longer than the steps between two pulses may take, at the limit each.
  static constexpr unsigned kStepsPerPulse = 8;
  static constexpr unsigned kLimitsToWait = 10;

  __device__ unsigned filled(unsigned ticket) const { return (ticket / slots * 2 + 1) << 6; }
  __device__ unsigned emptied(unsigned ticket) const { return (ticket / slots * 2 + 2) << 6; }
  __device__ Atomic state(unsigned ticket) const { return Atomic(states[ticket % slots].word); }
  __device__ Task& task(unsigned ticket, int i) const {
    return tasks[std::size_t{ticket % slots} * kWarp + i];
  }

  // Relaxed: a stop carries no data.
  __device__ void stop_all(int rank, int team) const {
    for (unsigned block = rank; block < gridDim.x; block += team) {
      Atomic(stops[block].word).store(1, cuda::memory_order_relaxed);
    }
  }

  // A number that changes when a ticket is taken or a pulse is sent.
  __device__ unsigned progress() const {
    const auto tickets =
        cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>(*ends).load(
            cuda::memory_order_relaxed);
    auto sum = static_cast<unsigned>(tickets + (tickets >> 32));
#pragma unroll 1
    for (unsigned block = 0; block < gridDim.x; ++block) {
      sum += Atomic(pulses[block].word).load(cuda::memory_order_relaxed);
    }
    return sum;
  }

  // Returns the slot's size, kStopped or kStuck. An acquire empties the SM's L1 cache under its
  // working warps, so a wait that goes on polls relaxed.
  __device__ int wait_for(unsigned ticket, unsigned step) const {
    Standstill standstill(kLimitsToWait);
    const auto has_step = [step](unsigned word) { return (word & ~kSizeMask) == step; };
    while (true) {
      unsigned seen = state(ticket).load(cuda::memory_order_acquire);
      if (has_step(seen)) return seen & kSizeMask;
      // With the loads of progress() in the polling loop, the compiler makes each poll yield.
      while (true) {
#pragma unroll 1
        for (unsigned poll = 0; poll < Deadline::kPollsPerLook && !has_step(seen); ++poll) {
          __nanosleep(kNapNs);
          seen = state(ticket).load(cuda::memory_order_relaxed);
          if (Atomic(stops[blockIdx.x].word).load(cuda::memory_order_relaxed) != 0) return kStopped;
        }
        if (has_step(seen)) break;
        if (standstill.is_too_long([this] { return progress(); })) return kStuck;
      }
    }
  }
};

}  // namespace detail
}  // namespace contend
