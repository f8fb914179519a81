#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_vote : require
// Variants: optimistic optimistic_counter claim_first lock in_block write_names act_if_named
// Many invocations want the same job done, and it must be done once, as in claims.cuh.
#include "common/index.glsl"
#define ABORT_BINDING 5
#include "common/patience.glsl"

// Relaxed throughout: a flag only decides who acts, and results are read after the dispatch.
layout(binding = 0) buffer Flags { uint flags[]; };
layout(binding = 1) buffer Locks { uint locks[]; };
layout(binding = 2) buffer Results { uint results[]; };
layout(binding = 3) buffer Effects { uint effects[]; };
layout(binding = 4) buffer Computed { uint computed[]; };  // a count per workgroup
layout(push_constant) uniform Arguments { uint attempt_bits, targets, work, patience; };

bool looks_free(uint target) {
  return atomicLoad(flags[target], gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed) == 0;
}

void raise_flag(uint target, uint value) {
  atomicStore(flags[target], value, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

uint compute(uint target) {
  atomicAdd(computed[group_index()], 1);
  return churn(target, work);
}

void publish(uint target, uint value) {
  results[target] = value;
  atomicAdd(effects[target], 1);
}

// Claim, then compute. Nothing is wasted, but a winner cannot back out once others have left.
void claim_first(uint target) {
  if (looks_free(target) && atomicCompSwap(flags[target], 0, 1) == 0) publish(target, compute(target));
}

#ifdef VARIANT_in_block
const uint kSlots = 1024;
shared uint wanted[kSlots];
#endif

void main() {
  const uint target = shuffle_bits(thread_index(), attempt_bits) & targets - 1;
#if defined(VARIANT_optimistic) || defined(VARIANT_optimistic_counter)
  // Compute, then commit. Nobody waits, and losers' work is wasted. The value goes into the commit, as
  // a real one's would, which also keeps the two in order.
  if (!looks_free(target)) return;
  const uint value = compute(target);
#ifdef VARIANT_optimistic
  if (atomicCompSwap(flags[target], 0, value | 1) == 0) publish(target, value);
#else
  if (atomicAdd(flags[target], 1 + (value & 1)) == 0) publish(target, value);
#endif

#elif defined(VARIANT_claim_first)
  claim_first(target);

#elif defined(VARIANT_lock)
  // The work is inside the loop, and the subgroup leaves together: see mutex/locks.comp.
  bool done = false;
  while (!subgroupAll(done)) {
    done = done || !looks_free(target) || exhausted(patience);
    if (done || atomicExchange(locks[target], 1) != 0) continue;
    memoryBarrierBuffer();  // so that the last holder's flag is seen
    if (looks_free(target)) publish(target, compute(target));
    raise_flag(target, 1);
    memoryBarrierBuffer();  // so that the next holder sees this one's
    atomicExchange(locks[target], 0);
  }

#elif defined(VARIANT_in_block)
  // A workgroup first picks one invocation per target. It pays only where they mostly want the same few.
  for (uint slot = gl_LocalInvocationID.x; slot < kSlots; slot += gl_WorkGroupSize.x) wanted[slot] = ~0u;
  barrier();
  if (atomicExchange(wanted[target % kSlots], target) != target) claim_first(target);

#elif defined(VARIANT_write_names)
  // Two dispatches and no read-modify-write. Every invocation stores its index in its target's
  // flag, and the one whose index remains does the job.
  raise_flag(target, thread_index() + 1);
#else
  if (flags[target] == thread_index() + 1) publish(target, compute(target));
#endif
}
