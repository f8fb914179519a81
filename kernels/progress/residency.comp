#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
// Variants: count_resident wait_for_last
// What becomes of more workgroups than the device holds at once, as in residency.cuh.
#include "common/index.glsl"
#define ABORT_BINDING 2
#include "common/patience.glsl"
#define RELAXED gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed

layout(binding = 0) buffer Count { uint count; };
layout(binding = 1) buffer Mark { uint mark; };  // how many were resident, or that the last started

#ifdef VARIANT_count_resident
layout(push_constant) uniform Arguments { uint zero, closed, work; };

void lead() {
  const uint place = atomicAdd(count, 1);
  if (place >= closed) return;
  const uint listed = atomicOr(count, closed | churn(place, work) & zero);
  if (listed < closed) mark = listed;
}
#else
layout(push_constant) uniform Arguments { uint zero, waiters, patience; };

void lead() {
  if (aborted()) return;
  if (group_index() == gl_NumWorkGroups.x - 1) atomicStore(mark, 1u, RELAXED);
  while (group_index() < waiters && atomicLoad(mark, RELAXED) == 0) {
    if (exhausted(patience)) return;
  }
  atomicAdd(count, 1);
}
#endif

shared uint nothing;

void main() {
  if (gl_LocalInvocationID.x == 0) {
    lead();
    nothing = zero;
  }
  // The other subgroups keep their room. With no work after it, a compiler could drop the barrier.
  barrier();
  if (nothing != 0) mark = gl_LocalInvocationID.x;
}
