#include "contend/grid_barrier.cuh"

#include "library/buffer.cuh"

namespace contend::test {
namespace {

// Every thread writes several plain words, and after the barrier reads another thread's.
__global__ void exchange(grid_barrier::storage* storage, uint2* board, unsigned steps,
                         unsigned seed, unsigned* right) {
  grid_barrier barrier(*storage);
  const unsigned threads = gridDim.x * blockDim.x;
  const unsigned own = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned step = 0; step < steps; ++step) {
    if ((own * 31 + step * 17 + seed) % 1009 == 0) __nanosleep(5000);  // a straggler
    board[own] = {step + seed, own};
    barrier.sync();
    const unsigned other = (own + step * 7919 + seed) % threads;
    if (board[other].x == step + seed && board[other].y == other) atomicAdd(right, 1U);
    barrier.sync();
  }
  barrier.sync();  // an odd number, so that the next launch starts in the other phase
}

TEST(GridBarrier, OrdersEveryThreadInLaunchAfterLaunch) {
  const Buffer<grid_barrier::storage> storage(1);
  const Buffer<uint2> board(1 << 16);
  const Buffer<unsigned> right(1);
  storage.clear();
  for (unsigned seed = 0; seed < 40; ++seed) {
    const int blocks = 1 + seed * 13 % 97;
    const int threads = 1 + seed * 29 % 128;
    right.clear();
    ok(launch_resident(exchange, blocks, threads, 0, nullptr, storage.data(), board.data(), 50,
                       seed, right.data()));
    EXPECT_EQ(right.at(0), 50U * blocks * threads) << "seed " << seed;
  }
}

TEST(GridBarrier, ALaunchTooLargeToBeResidentIsAnError) {
  EXPECT_EQ(launch_resident(exchange, 1 << 20, 128, 0, nullptr, nullptr, nullptr, 1, 0, nullptr),
            cudaErrorCooperativeLaunchTooLarge);
  static_cast<void>(cudaGetLastError());
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

}  // namespace
}  // namespace contend::test
