#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_control_flow_attributes : require
// Variants: global warp_merged block_merged count_tiles scan_tiles write_tiles
// Ways to keep the items whose top bit is set. A workgroup of 256 takes a tile of 4,096. The atomics
// are relaxed: they only hand out places.
#include "common/index.glsl"

layout(binding = 0) readonly buffer Items { uint items[]; };
layout(binding = 1) writeonly buffer Output { uint outputs[]; };
layout(binding = 2) buffer Count { uint count; };
layout(binding = 3) buffer Tiles { uint tiles[]; };  // each one's count, and then its start
layout(push_constant) uniform Arguments { uint n; };

const uint kThreads = 256;
const uint kEach = 16;
const uint kTile = kThreads * kEach;

uint item_at(uint i) { return i < n ? items[i] : 0; }
bool is_kept(uint item) { return item >> 31 != 0; }

uint held[kEach];

// All loads are issued before any item is used. Neighbouring invocations read neighbouring items.
void read_rows() {
  [[unroll]] for (uint row = 0; row < kEach; ++row)
    held[row] = item_at(group_index() * kTile + row * kThreads + gl_LocalInvocationID.x);
}

#if defined(VARIANT_global)
// An atomic per kept item. It wins while so few are kept that the counter is not the bottleneck.
void main() {
  read_rows();
  [[unroll]] for (uint row = 0; row < kEach; ++row) {
    if (is_kept(held[row])) outputs[atomicAdd(count, 1)] = held[row];
  }
}

#elif defined(VARIANT_warp_merged)
// One atomic per subgroup and row.
void main() {
  read_rows();
  [[unroll]] for (uint row = 0; row < kEach; ++row) {
    const uint item = held[row];
    const uvec4 keeping = subgroupBallot(is_kept(item));
    const uint kept = subgroupBallotBitCount(keeping);
    uint start = 0;
    if (subgroupElect() && kept > 0) start = atomicAdd(count, kept);
    start = subgroupBroadcastFirst(start);
    if (is_kept(item)) outputs[start + subgroupBallotExclusiveBitCount(keeping)] = item;
  }
}

#elif defined(VARIANT_block_merged) || defined(VARIANT_count_tiles)
shared uint size;
#ifdef VARIANT_block_merged
shared uint start;
shared uint gathered[kTile];  // so that neighbouring invocations write neighbouring items
#endif

// Places within the tile come from shared memory, and one global atomic places the tile.
void main() {
  if (gl_LocalInvocationID.x == 0) size = 0;
  read_rows();
  barrier();
  uint kept = 0;
  [[unroll]] for (uint row = 0; row < kEach; ++row) kept += uint(is_kept(held[row]));
  uint place = kept > 0 ? atomicAdd(size, kept) : 0;
  barrier();
#ifdef VARIANT_count_tiles
  if (gl_LocalInvocationID.x == 0 && group_index() * kTile < n) tiles[group_index()] = size;
#else
  if (gl_LocalInvocationID.x == 0 && size > 0) start = atomicAdd(count, size);
  [[unroll]] for (uint row = 0; row < kEach; ++row) {
    if (is_kept(held[row])) gathered[place++] = held[row];
  }
  barrier();
  for (uint i = gl_LocalInvocationID.x; i < size; i += kThreads) outputs[start + i] = gathered[i];
#endif
}

#else
// A scan in three dispatches: count_tiles, scan_tiles, write_tiles. Unlike a scan in one pass, no
// workgroup waits for another, so it needs no promise that the other is running.
shared uint partial[kThreads];

// The sum of `value` over the earlier invocations of the workgroup.
uint sum_before(uint value) {
  const uint own = gl_LocalInvocationID.x;
  partial[own] = value;
  for (uint distance = 1; distance < kThreads; distance *= 2) {
    barrier();
    const uint earlier = own >= distance ? partial[own - distance] : 0;
    barrier();
    partial[own] += earlier;
  }
  return partial[own] - value;
}

#ifdef VARIANT_scan_tiles
// One workgroup, each of whose invocations takes a run of tiles.
void main() {
  const uint all = (n + kTile - 1) / kTile;
  const uint each = (all + kThreads - 1) / kThreads;
  const uint first = min(gl_LocalInvocationID.x * each, all);
  const uint end = min(first + each, all);
  uint sum = 0;
  for (uint tile = first; tile < end; ++tile) sum += tiles[tile];
  uint place = sum_before(sum);
  for (uint tile = first; tile < end; ++tile) {
    const uint kept = tiles[tile];
    tiles[tile] = place;
    place += kept;
  }
  if (gl_LocalInvocationID.x == kThreads - 1) count = place;
}
#else
// Each invocation takes consecutive items, which keeps their order.
void main() {
  uint kept = 0;
  for (uint k = 0; k < kEach; ++k) kept += uint(is_kept(held[k] = item_at(thread_index() * kEach + k)));
  uint place = sum_before(kept);
  if (kept > 0) place += tiles[group_index()];
  for (uint k = 0; k < kEach; ++k) {
    if (is_kept(held[k])) outputs[place++] = held[k];
  }
}
#endif
#endif
