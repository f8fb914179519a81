#version 460
#extension GL_GOOGLE_include_directive : require
// Variants: every fill
// Counts the cells that do not hold their value, or gives it to them. Even and odd cells each have
// their own, so that two of them can be a 64-bit number. Never timed.
#include "common/index.glsl"

layout(binding = 0) buffer Cells { uint cells[]; };
layout(binding = 1) buffer Wrong { uint wrong; };
layout(push_constant) uniform Arguments { uint n, stride, even, odd; };

void main() {
  const uint i = thread_index();
  if (i >= n) return;
  const uint value = i % 2 == 0 ? even : odd;
#ifdef VARIANT_fill
  cells[i * stride] = value;
#else
  if (cells[i * stride] != value) atomicAdd(wrong, 1);
#endif
}
