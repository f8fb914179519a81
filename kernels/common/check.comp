#version 460
#extension GL_GOOGLE_include_directive : require
// Variants: every equal fill
// Counts the cells that do not hold their value, or gives it to them. The values are an array, or else
// one for even cells and one for odd, so that two cells can be a 64-bit number. Never timed.
#include "common/index.glsl"
#include "common/tally.glsl"

layout(binding = 0) buffer Cells { uint cells[]; };
layout(binding = 2) readonly buffer Right { uint right[]; };
layout(push_constant) uniform Arguments { uint n, stride, even, odd; };

void main() {
  const uint i = thread_index();
  if (i >= n) return;
#ifdef VARIANT_equal
  const uint value = right[i];
#else
  const uint value = i % 2 == 0 ? even : odd;
#endif
#ifdef VARIANT_fill
  cells[i * stride] = value;
#else
  tally(i, cells[i * stride] != value);
#endif
}
