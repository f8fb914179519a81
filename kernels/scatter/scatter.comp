#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_KHR_memory_scope_semantics : require
// Variants: global cas_loop
// Adds floats to cells. The atomics are relaxed: the cells are read only after the dispatch.
#include "common/index.glsl"

layout(binding = 0) readonly buffer Items { uint words[]; };  // the keys, and then the values
layout(binding = 1) buffer Floats { float cells[]; };
layout(binding = 1) buffer Bits { uint cell_bits[]; };  // the same array
layout(push_constant) uniform Arguments { uint n, first_value; };

void main() {
  const uint i = thread_index();
  if (i >= n) return;
  const uint key = words[i];
  const float value = uintBitsToFloat(words[first_value + i]);
#ifdef VARIANT_global
  atomicAdd(cells[key], value);
#else
  // What a device without float atomics must do. Some try always succeeds, so it cannot hang.
  uint seen = atomicLoad(cell_bits[key], gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
  for (uint retry = 0; retry < kMostRetries; ++retry) {
    const uint assumed = seen;
    seen = atomicCompSwap(cell_bits[key], assumed, floatBitsToUint(uintBitsToFloat(assumed) + value));
    if (seen == assumed) break;
  }
#endif
}
