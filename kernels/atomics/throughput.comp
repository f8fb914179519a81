#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_control_flow_attributes : require
// Variants: add add_returning add_float add_float_returning store load
// Many invocations add 1 to shared cells, in several address patterns, as in throughput.cuh.
#include "common/index.glsl"

#if defined(VARIANT_add_float) || defined(VARIANT_add_float_returning)
#define Cell float
#else
#define Cell uint
#endif

#ifdef VARIANT_load
layout(binding = 0) coherent buffer Cells { Cell cells[]; };  // bypasses L1, like an atomic
#else
layout(binding = 0) buffer Cells { Cell cells[]; };
#endif
layout(binding = 1) buffer Sums { uint sums[]; };

// Operation i goes to one of 2^bits cells, `stride` words apart, which 2^neighbours_bits neighbours
// share. `bits` comes at run time, so no compiler can see that one address is the same in every lane.
// NVIDIA's driver still merges a subgroup's integer adds to one address, because it compares the
// addresses at run time. Neither a value that differs by lane nor a volatile atomic stops that.
layout(push_constant) uniform Arguments { uint bits, neighbours_bits, stride, shuffled, value; };

uint cell_of(uint i) {
  if (shuffled != 0) return shuffle_bits(i, bits);
  return (i >> neighbours_bits & (1u << bits) - 1) * stride;
}

void main() {
  const uint first = group_index() * 16 * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
  uint sum = 0;
  [[unroll]] for (uint i = 0; i < 16; ++i) {
    const uint cell = cell_of(first + i * gl_WorkGroupSize.x);
#if defined(VARIANT_store)
    cells[cell] = value;
#elif defined(VARIANT_load)
    sum += cells[cell];
#else
    sum += uint(atomicAdd(cells[cell], Cell(value)));  // relaxed: read only after the dispatch
#endif
  }
#if defined(VARIANT_add_returning) || defined(VARIANT_add_float_returning) || defined(VARIANT_load)
  // Added and not stored, since subgroups may be of any size.
  sum = subgroupAdd(sum);
  if (subgroupElect()) atomicAdd(sums[thread_index() / 32], sum);
#endif
}
