#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_control_flow_attributes : require
// Variants: in_global in_shared block_fence device_fence
// One invocation, one operation at a time, as in chain.cuh. A cell starts at 1. Link k, from 1, sees
// k and leaves k + 1; a load sees and leaves 1.
#include "common/index.glsl"

const uint kCells = 256, kLinks = 16;
const uint kLoad = 0, kAdd = 1, kExchange = 2;
layout(constant_id = 2) const uint kOperation = kLoad;

layout(binding = 0) coherent buffer Chain { uint cells[]; };
layout(binding = 1) writeonly buffer Sum { uint total; };
layout(push_constant) uniform Arguments { uint stride, zero; };

#ifdef VARIANT_in_shared
shared uint copy[kCells];
#define CELL(i) copy[i]
#define RELAXED gl_ScopeWorkgroup, gl_StorageSemanticsNone, gl_SemanticsRelaxed
#else
#define CELL(i) cells[(i) * stride]
#define RELAXED gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed
#endif

// `tie` is 0, but is computed from the last result.
uint link(uint i, uint k, uint tie) {
  if (kOperation == kLoad) return atomicLoad(CELL(i + tie), RELAXED);
  if (kOperation == kAdd) return atomicAdd(CELL(i), tie | 1, RELAXED);
  if (kOperation == kExchange) return atomicExchange(CELL(i), tie | k + 1, RELAXED);
  return atomicCompSwap(CELL(i), k, tie | k + 1);
}

void follow() {
  // It hides from the compiler that the address is the same in every lane.
  const uint own = gl_LocalInvocationID.x & zero;
  uint sum = 0;
  uint seen = 0;
  for (uint i = 0; i < kCells; ++i) {
    for (uint k = 1; k <= kLinks; ++k) sum += seen = link(i + own, k, seen & zero);
  }
  total = sum;
}

// A fence waits for the store before it.
void store_and_fence(uint cell, uint value) {
  atomicStore(CELL(cell), value, RELAXED);
#ifdef VARIANT_block_fence
  memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
#else
  memoryBarrierBuffer();
#endif
}

void main() {
#if defined(VARIANT_in_shared)
  const uint own = gl_LocalInvocationID.x;
  for (uint i = own; i < kCells; i += gl_WorkGroupSize.x) copy[i] = cells[i * stride];
  barrier();
  if (own == 0) follow();
  barrier();
  for (uint i = own; i < kCells; i += gl_WorkGroupSize.x) cells[i * stride] = copy[i];
#elif defined(VARIANT_in_global)
  if (gl_LocalInvocationID.x == 0) follow();
#else
  if (gl_LocalInvocationID.x != 0) return;
  for (uint k = 1; k <= kLinks; ++k) {
    for (uint first = 0; first < kCells; first += 16) {
      [[unroll]] for (uint i = 0; i < 16; ++i) store_and_fence(first + i, k + 1);
    }
  }
#endif
}
