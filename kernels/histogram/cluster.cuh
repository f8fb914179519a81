// One copy of the histogram spread over the shared memory of a cluster of blocks (sm_90). It holds
// more bins than one block can, but an add to another SM's memory is far slower than a local one.
#pragma once

#include <cooperative_groups.h>

#include "common/cluster.cuh"
#include "common/index.cuh"
#include "contend/detail/engines/block_copy.cuh"
#include "contend/detail/read.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::bench {

constexpr int kClusterBlocks = 2;

// Each block owns 2^share_bits consecutive bins.
static __global__ void CONTEND_CLUSTER_OF_TWO count_in_cluster([[maybe_unused]] const u32* keys,
                                                               [[maybe_unused]] i64 n,
                                                               [[maybe_unused]] u32* counts,
                                                               [[maybe_unused]] int share_bits) {
#if __CUDA_ARCH__ >= 900
  const auto cluster = cooperative_groups::this_cluster();
  const u32 share = 1U << share_bits;
  u32* own = detail::dynamic_shared<u32>();
  detail::clear_shared(own, share);
  cluster.sync();
  detail::read_items(keys, n, [&](u32 key) {
    atomicAdd(cluster.map_shared_rank(own, key >> share_bits) + (key & (share - 1)), 1U);
  });
  cluster.sync();
  detail::flush_staggered(
      share, [&](u32 bin) { return own[bin]; },
      [&](std::size_t bin, u32 count) {
        atomicAdd(counts + cluster.block_rank() * share + bin, count);
      });
#endif
}

}  // namespace contend::bench
