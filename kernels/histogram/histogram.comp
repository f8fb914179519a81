#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
// Variants: global warp_merged leader_merged shared shared_wide
// Ways to count keys. Each adds to `counts`. All atomics are relaxed: counts are read afterwards.
#include "common/index.glsl"

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 0) readonly buffer Vectors { uvec4 vectors[]; };  // the same array
layout(binding = 1) buffer Counts { uint counts[]; };
layout(push_constant) uniform Arguments { uint n; };

#if defined(VARIANT_global)
// One atomic per key. It needs many bins and no hot one.
void count(uint key) { atomicAdd(counts[key], 1); }

#elif defined(VARIANT_warp_merged) || defined(VARIANT_leader_merged)
// Counts the lanes that have the first active lane's key, by one atomic. True in those lanes.
bool count_with_leader(uint key) {
  const bool same = key == subgroupBroadcastFirst(key);
  const uint lanes = subgroupBallotBitCount(subgroupBallot(same));
  if (subgroupElect()) atomicAdd(counts[key], lanes);
  return same;
}

void count(uint key) {
#ifdef VARIANT_warp_merged
  // One atomic per distinct key. It wins where a subgroup holds few of them.
  while (!count_with_leader(key)) {
  }
#else
  // One try costs little where keys differ, and removes the worst case, where they do not.
  if (!count_with_leader(key)) atomicAdd(counts[key], 1);
#endif
}

#else
#define IN_SHARED
layout(constant_id = 1) const uint kBins = 1;
shared uint copy[kBins];

// A copy per workgroup. Contention in global memory is gone.
void count(uint key) { atomicAdd(copy[key], 1); }
#endif

void count_keys() {
#ifdef VARIANT_shared_wide
  // Four loads of 16 bytes in flight, which is what it takes to fill the memory's pipeline.
  const uint step = thread_count();
  uint i = thread_index();
  for (; i + 3 * step < n / 4; i += 4 * step) {
    const uvec4 loaded[4] = {vectors[i], vectors[i + step], vectors[i + 2 * step], vectors[i + 3 * step]};
    for (uint k = 0; k < 16; ++k) count(loaded[k / 4][k % 4]);
  }
  for (; i < n / 4; i += step) {
    const uvec4 loaded = vectors[i];
    for (uint k = 0; k < 4; ++k) count(loaded[k]);
  }
  if (thread_index() < n % 4) count(keys[n - 1 - thread_index()]);
#else
  for (uint i = thread_index(); i < n; i += thread_count()) count(keys[i]);
#endif
}

void main() {
#ifdef IN_SHARED
  for (uint bin = gl_LocalInvocationID.x; bin < kBins; bin += gl_WorkGroupSize.x) copy[bin] = 0;
  barrier();
#endif
  count_keys();
#ifdef IN_SHARED
  barrier();
  for (uint bin = gl_LocalInvocationID.x; bin < kBins; bin += gl_WorkGroupSize.x) {
    if (copy[bin] != 0) atomicAdd(counts[bin], copy[bin]);
  }
#endif
}
