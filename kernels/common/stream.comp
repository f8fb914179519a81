#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// Variants: tiles
// The ceiling of a memory-bound job, as in stream.cuh: read the input once and write the output once.
#include "common/index.glsl"

layout(binding = 0) readonly buffer Input { uvec4 vectors[]; };
layout(binding = 1) writeonly buffer Output { uvec4 marks[]; };
layout(binding = 2) buffer Sums { uint sums[]; };  // a cache line apart; they prove that it read
layout(push_constant) uniform Arguments { uint input_size, output_size, output_per_tile; };

void main() {
  const uint threads = gl_WorkGroupSize.x;
  uvec4 sum = uvec4(0);
  for (uint row = 0; row < 4; ++row) {
    const uint i = (group_index() * 4 + row) * threads + gl_LocalInvocationID.x;
    if (i < input_size) sum += vectors[i];
  }
  const uint start = group_index() * output_per_tile;
  const uint end = min(output_size, start + output_per_tile);
  for (uint i = start + gl_LocalInvocationID.x; i < end; i += threads) marks[i] = uvec4(1);
  const uint total = subgroupAdd(sum.x + sum.y + sum.z + sum.w);
  if (subgroupElect()) atomicAdd(sums[thread_index() / 32 % 1024 * 32], total);
}
