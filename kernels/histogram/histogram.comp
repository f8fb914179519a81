#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_control_flow_attributes : require
// Variants: global warp_merged shared shared_wide shared_windows hot_cache
// Ways to count keys. Each adds to `counts`. All atomics are relaxed: counts are read afterwards.
#include "common/index.glsl"

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 0) readonly buffer Vectors { uvec4 vectors[]; };  // the same array
layout(binding = 1) buffer Counts { uint counts[]; };
layout(push_constant) uniform Arguments { uint first, end, windows; };  // `first` is a multiple of 4

layout(constant_id = 1) const uint kSharedWords = 1;

#ifdef VARIANT_shared_windows
// Where the bins do not fit, each workgroup counts one window of them. Neighbouring workgroups read
// the same keys for different windows, so most of their loads hit the cache.
uint first_bin() { return group_index() % windows * kSharedWords; }
uint reader() { return group_index() / windows * gl_WorkGroupSize.x + gl_LocalInvocationID.x; }
uint readers() { return thread_count() / windows; }
#else
uint first_bin() { return 0; }
uint reader() { return thread_index(); }
uint readers() { return thread_count(); }
#endif

#if defined(VARIANT_global)
// One atomic per key. It is fast only with many bins and no frequent key.
void count(uint key) { atomicAdd(counts[key], 1); }

#elif defined(VARIANT_warp_merged)
// One atomic per distinct key. It wins where a subgroup holds few of them.
void count(uint key) {
  for (bool same = false; !same;) {
    same = key == subgroupBroadcastFirst(key);
    const uint lanes = subgroupBallotBitCount(subgroupBallot(same));
    if (subgroupElect()) atomicAdd(counts[key], lanes);
  }
}

#elif defined(VARIANT_hot_cache)
#define IN_SHARED
const uint kSlots = kSharedWords / 2;
shared uint copy[kSharedWords];  // each slot's count, and then each one's key plus 1

// The first key to ask for a slot keeps it, and a hot key is likely to be early. Other keys are
// counted in global memory.
void add(uint key, uint times) {
  const uint slot = (key * 0x9E3779B1u >> 16) % kSlots;
  uint owner = atomicLoad(copy[kSlots + slot], gl_ScopeWorkgroup, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
  if (owner == 0) owner = atomicCompSwap(copy[kSlots + slot], 0, key + 1);
  if (owner == 0 || owner == key + 1) atomicAdd(copy[slot], times);
  else atomicAdd(counts[key], times);
}

void count(uint key) { add(key, 1); }
uint bin_of(uint slot) { return copy[kSlots + slot] - 1; }

#else
#define IN_SHARED
const uint kSlots = kSharedWords;
shared uint copy[kSharedWords];

// A copy per workgroup. Contention in global memory is gone.
void count(uint key) {
#ifdef VARIANT_shared_windows
  if (key - first_bin() >= kSlots) return;
#endif
  atomicAdd(copy[key - first_bin()], 1);
}

uint bin_of(uint slot) { return first_bin() + slot; }
#endif

void count_four(uvec4 four) {
#ifdef VARIANT_hot_cache
  if (four == four.xxxx) {  // as in sorted keys
    add(four.x, 4);
    return;
  }
#endif
  for (uint k = 0; k < 4; ++k) count(four[k]);
}

void count_keys() {
  const uint step = readers();
#if defined(IN_SHARED) && !defined(VARIANT_shared)
  uint i = first / 4 + reader();
  // Four loads of 16 bytes in flight, which is what it takes to fill the memory's pipeline.
  for (; i + 3 * step < end / 4; i += 4 * step) {
    const uvec4 loaded[4] = {vectors[i], vectors[i + step], vectors[i + 2 * step], vectors[i + 3 * step]};
    [[unroll]] for (uint k = 0; k < 4; ++k) count_four(loaded[k]);
  }
  for (; i < end / 4; i += step) count_four(vectors[i]);
  if (reader() < end % 4) count(keys[end - 1 - reader()]);
#else
  for (uint i = first + reader(); i < end; i += step) count(keys[i]);
#endif
}

void main() {
#ifdef IN_SHARED
  for (uint word = gl_LocalInvocationID.x; word < kSharedWords; word += gl_WorkGroupSize.x) copy[word] = 0;
  barrier();
#endif
  count_keys();
#ifdef IN_SHARED
  barrier();
  for (uint slot = gl_LocalInvocationID.x; slot < kSlots; slot += gl_WorkGroupSize.x) {
    if (copy[slot] != 0) atomicAdd(counts[bin_of(slot)], copy[slot]);
  }
#endif
}
