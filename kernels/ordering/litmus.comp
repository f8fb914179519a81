#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
// Variants: relaxed block_fence acq_rel acq_rel_fence read_modify_write
// The tests of litmus.hpp, as in litmus.cuh. Vulkan has no sequentially consistent order.

#if defined(VARIANT_acq_rel) || defined(VARIANT_read_modify_write)
#pragma use_vulkan_memory_model
#define SCOPE gl_ScopeQueueFamily
#else
#define SCOPE gl_ScopeDevice
#endif
#define RELAXED SCOPE, gl_StorageSemanticsNone, gl_SemanticsRelaxed
#define ACQUIRE gl_SemanticsAcquire | gl_SemanticsMakeVisible
#define RELEASE gl_SemanticsRelease | gl_SemanticsMakeAvailable
#define BOTH gl_SemanticsAcquireRelease | gl_SemanticsMakeVisible | gl_SemanticsMakeAvailable

#include "common/index.glsl"

const uint kStoreBuffering = 1, kLoadBuffering = 2;

layout(binding = 0) coherent buffer Words { uint words[]; };
layout(binding = 1) buffer Arrived { uint arrived[]; };
layout(binding = 2) buffer Stressed { uint stressed[]; };
layout(binding = 3) writeonly buffer YReads { uint y_reads[]; };
layout(binding = 4) writeonly buffer XReads { uint x_reads[]; };
layout(push_constant) uniform Arguments {
  uint test, bits, stress, instances, stride, stressed_bits, meeting_tries;
};

#if defined(VARIANT_acq_rel)
void store(uint at) { atomicStore(words[at], 1u, SCOPE, gl_StorageSemanticsBuffer, RELEASE); }
uint load(uint at) { return atomicLoad(words[at], SCOPE, gl_StorageSemanticsBuffer, ACQUIRE); }
#elif defined(VARIANT_read_modify_write)
void store(uint at) { atomicExchange(words[at], 1u, SCOPE, gl_StorageSemanticsBuffer, BOTH); }
uint load(uint at) { return atomicOr(words[at], 2u, SCOPE, gl_StorageSemanticsBuffer, BOTH) & 1; }
#else
void store(uint at) { atomicStore(words[at], 1u, RELAXED); }
uint load(uint at) { return atomicLoad(words[at], RELAXED); }
#endif

void between() {
#if defined(VARIANT_block_fence)
  memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
#elif defined(VARIANT_acq_rel_fence)
  memoryBarrierBuffer();
#endif
}

void meet(uint pair) {
  if (gl_LocalInvocationID.x == 0) {
    atomicAdd(arrived[pair], 1);
    for (uint tries = 0; tries < meeting_tries && atomicLoad(arrived[pair], RELAXED) != 2;) ++tries;
  }
  barrier();
}

void main() {
  meet(group_index() / 2);
  if (gl_LocalInvocationID.x >= instances) {
    for (uint k = 0; k < stress; ++k) atomicAdd(stressed[32 * shuffle_bits(thread_index() + k, stressed_bits)], 1);
    return;
  }
  const uint i = group_index() / 2 * instances + gl_LocalInvocationID.x;
  const bool first = group_index() % 2 == 0;
  const uint x = stride * shuffle_bits(2 * i, bits);
  const uint y = stride * shuffle_bits(2 * i + 1, bits);

  uint seen;
  if (test == kStoreBuffering) {
    store(first ? x : y);
    between();
    seen = load(first ? y : x);
  } else if (test == kLoadBuffering) {
    seen = load(first ? y : x);
    between();
    store(first ? x : y);
  } else if (first) {
    store(x);
    between();
    store(y);
    return;
  } else {
    const uint flag = load(y);
    between();
    seen = load(x);
    y_reads[i] = flag;  // last, since a store that waits for the flag would order the loads
  }
  if (first) y_reads[i] = seen;
  else x_reads[i] = seen;
}
