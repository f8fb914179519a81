// The function that a patched kernel calls, in each lane, before an access to memory.
#include <sanitizer_patching.h>

#include "trace.hpp"

namespace contend::trace {
namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

// All atomics here are relaxed: only the host reads the result, after the kernel has ended.
__device__ __forceinline__ u64 add(u64& counter, u64 amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(&counter), amount);
}

// kSites if the table is full.
__device__ __forceinline__ u32 find_site(Counts& counts, u64 pc, u32 bytes) {
#pragma unroll 1
  for (u32 tries = 0; tries < kSites; ++tries) {
    const u32 index = ((u32(pc) * 0x9E3779B1U >> 16) + tries) % kSites;
    Site& site = counts.sites[index];
    u64 found = *static_cast<volatile u64*>(&site.pc);
    if (found == 0) found = atomicCAS(reinterpret_cast<unsigned long long*>(&site.pc), 0, pc);
    if (found == 0) site.bytes = bytes;
    if (found == 0 || found == pc) return index;
  }
  add(counts.steps_without_site, 1);
  return kSites;
}

// See Trace. An item is kept if its odd part is less than the number of places.
__device__ __forceinline__ bool is_kept(u64 item, u32 places) {
  return item < places || item >> (__ffsll(item) - 1) < places;
}

__device__ __forceinline__ void touch(Workspace& space, u32 sector, u32 site) {
  if (sector / 16 * 0x9E3779B1U >= UINT32_MAX / kTouchOneIn) return;
  u32& recent = space.recent_sectors[sector * 0x85EBCA6BU >> (32 - Workspace::kRecentBits)];
  if (*static_cast<volatile u32*>(&recent) == sector || atomicExch(&recent, sector) == sector)
    return;
  const u64 index = add(space.trace.counts.touches, 1);
  if (index < kTouches) space.trace.touches[index] = {sector, site};
}

__device__ __forceinline__ void record(Workspace& space, u64 pc, u64 address, u32 bytes) {
  constexpr u32 kMostWarpsPerSm = 64;
  __builtin_assume(__isGlobal(&space));
  Trace& trace = space.trace;
  // An address in shared memory comes as an offset. A generic atomic can use both memories at once.
  const bool shared = address >> 32 == 0;
  const u32 active = __activemask();
  const u32 in_shared = __ballot_sync(active, shared);
  const u32 lanes = shared ? in_shared : active & ~in_shared;
  const u32 first = __ffs(lanes) - 1;
  u32 lane, warp, sm;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm volatile("mov.u32 %0, %%warpid;" : "=r"(warp));
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  u32 site = lane == first ? find_site(trace.counts, pc + shared, bytes) : 0;
  site = __shfl_sync(lanes, site, first);
  if (site == kSites) return;

  const u32 block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const u32 low = address;
  const u32 block_mark = (block + 1) * kSites;
  auto& own = space.previous[((sm * kMostWarpsPerSm + warp) * kLanes + lane) % Workspace::kThreads];
  const Workspace::Previous previous = own;
  own = {low, block_mark + site, lanes};
  const u32 previous_site = min(previous.block_and_site - block_mark, kSites);
  const u32 moved = low - previous.low;
  const bool moved_alike =
      __all_sync(lanes, __shfl_sync(lanes, moved, first) == moved && previous_site != kSites);
  const bool repeats =
      __all_sync(lanes, previous_site == site && moved == 0 && (lanes & ~previous.lanes) == 0);

  u64 in_launch = 0;
  u32 in_site = 0;
  if (lane == first) {
    Site& counts = trace.counts.sites[site];
    add(counts.atomics[repeats], __popc(lanes));
    in_site = add(counts.steps[repeats], 1);
    in_launch = add(trace.counts.steps, 1);
  }
  in_site = __shfl_sync(lanes, in_site, first);
  in_launch = __shfl_sync(lanes, in_launch, first);
  const u32 burst = in_launch / kBurstSteps;
  const auto write = [&](Step& step) {
    step.low[lane] = low;
    if (lane != first) return;
    step.address = address;
    step.burst = burst;
    step.block = block;
    step.lanes = lanes;
    step.site = site;
    step.previous_site = previous_site;
    step.moved = moved;
    step.moved_alike = moved_alike;
    step.repeats = repeats;
  };
  if (is_kept(burst, kBursts))
    write(trace.bursts[burst % kBursts * kBurstSteps + in_launch % kBurstSteps]);
  if (!repeats && is_kept(in_site, kSiteSteps))
    write(trace.of_sites[site][u32(in_site) % kSiteSteps]);
  if (!shared) touch(space, address / 32, site);
  __syncwarp(lanes);
}

}  // namespace

// It uses `data` only if that has the mark. Without that check, kernels with generic addresses
// crash under Sanitizer API 13.0, which seems to make a second call with stale arguments. A launch
// that is not traced, of a module that is still patched, has null.
extern "C" __device__ __noinline__ SanitizerPatchResult contend_access(void* data, u64 pc,
                                                                       void* address, u32 bytes,
                                                                       u32 flags,
                                                                       const void* /*value*/) {
  constexpr u32 kAtomic = SANITIZER_MEMORY_DEVICE_FLAG_READ | SANITIZER_MEMORY_DEVICE_FLAG_WRITE;
  constexpr u32 kAtomicWriteOnly = 1 << 8;  // only later versions of the API have this flag
  const u64 space = reinterpret_cast<u64>(data) - kWorkspaceMark;
  if (((flags & kAtomic) == kAtomic || (flags & kAtomicWriteOnly) != 0) && space % 256 == 0)
    record(*reinterpret_cast<Workspace*>(space), pc, reinterpret_cast<u64>(address), bytes);
  return SANITIZER_PATCH_SUCCESS;
}

}  // namespace contend::trace
