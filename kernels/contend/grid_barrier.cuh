// A barrier for all the threads of a grid, and the launch that makes one safe.
#pragma once

#include <cuda/atomic>

#include "contend/detail/launch.cuh"
#include "contend/detail/waiting/watchdog.cuh"
#include "contend/detail/warp.cuh"

namespace contend {

// Launches `kernel` with all its blocks on the GPU at once. If they do not fit, it launches nothing
// and returns cudaErrorCooperativeLaunchTooLarge. On a green context's stream they must fit in that
// context's SMs. Any other error is the launch's.
template <class... Params, class... Args>
CONTEND_HIDDEN cudaError_t launch_resident(void (*kernel)(Params...), int blocks, int threads,
                                           std::size_t shared_bytes, cudaStream_t stream,
                                           Args... args) {
  return detail::launch(kernel, {blocks, threads, shared_bytes, detail::Start::cooperative}, stream,
                        args...);
}

// Progress: needs every block resident, as launch_resident() ensures. A wait longer than
// CONTEND_WAIT_LIMIT_MS stops the kernel with a message.
// Memory order: what any thread wrote before sync() is visible to every thread after it.
class grid_barrier {
 public:
  // In global memory, and zero before its first use. Later launches may use it as it was left, one
  // at a time.
  struct alignas(128) storage {
    unsigned word;
  };

  // Every thread makes one, before any sync().
  __device__ explicit grid_barrier(storage& shared)
      : word_(shared.word), leads_(detail::rank_in_block() == 0) {
    const unsigned blocks = gridDim.x * gridDim.y * gridDim.z;
    // The blocks' shares add up to the top bit, so it flips at the last arrival and at no other.
    share_ = blockIdx.x + blockIdx.y + blockIdx.z == 0 ? kFlip - (blocks - 1) : 1;
    // Polls get in the way of the adds, so the first waits about as long as those take.
    quiet_cycles_ = kQuietCycles + blocks * 3 / 4;
    // It cannot flip before this block arrives, so this reads the phase that the grid began in.
    if (leads_) phase_ = word_.load(cuda::memory_order_relaxed) & kFlip;
  }

  // A copy would not follow the phase. Pass it by reference.
  grid_barrier(const grid_barrier&) = delete;
  grid_barrier& operator=(const grid_barrier&) = delete;

  // Knowing the phase, a block need not wait for its own add to come back before it polls.
  __device__ void sync() {
    __syncthreads();
    if (leads_) {
      // Release and acquire; __syncthreads extends them to the rest of the block.
      word_.fetch_add(share_, cuda::memory_order_release);
      for (const long long start = clock64(); clock64() - start < quiet_cycles_;) {
      }
      detail::Watchdog watchdog(
          "contend::grid_barrier",
          CONTEND_STUCK(
              "A block has not arrived. Was the storage zeroed, was the kernel started by "
              "launch_resident(), and does every thread call each sync()?"));
      while ((word_.load(cuda::memory_order_acquire) & kFlip) == phase_) watchdog.tick();
      phase_ ^= kFlip;
    }
    __syncthreads();
  }

 private:
  static constexpr unsigned kFlip = 1U << 31;
  // A longer pause interferes less with the other blocks' adds, but delays the last block.
  static constexpr unsigned kQuietCycles = 200;

  cuda::atomic_ref<unsigned, cuda::thread_scope_device> word_;
  bool leads_;
  unsigned share_;
  unsigned quiet_cycles_;
  unsigned phase_ = 0;
};

}  // namespace contend
