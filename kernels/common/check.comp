#version 460
#extension GL_GOOGLE_include_directive : require
// Variants: every
// Counts the cells that do not hold one value. Never timed.
#include "common/index.glsl"

layout(binding = 0) readonly buffer Cells { uint cells[]; };
layout(binding = 1) buffer Wrong { uint wrong; };
layout(push_constant) uniform Arguments { uint n, stride, expected; };

void main() {
  const uint i = thread_index();
  if (i < n && cells[i * stride] != expected) atomicAdd(wrong, 1);
}
