#version 460
#extension GL_GOOGLE_include_directive : require
// Variants: by_reading
// Empties the cache. It reads, because writing leaves dirty lines that the timed launch would pay for.
#include "common/index.glsl"

layout(binding = 0) buffer Zeros { uvec4 zeros[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = thread_index();
  if (i < n && zeros[i] != uvec4(0)) zeros[i] = uvec4(0);  // never, but it keeps the load
}
