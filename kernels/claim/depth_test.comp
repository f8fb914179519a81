#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
// Variants: lock cas_loop packed_min look_then_min least_depth colour_if_nearest
// Each pixel keeps its nearest fragment, as in depth_test.cuh: a depth and a colour that must change
// together. Except under the lock the atomics are relaxed, since pixels are read after the dispatch.
#include "common/index.glsl"
#define ABORT_BINDING 2
#include "common/patience.glsl"

#define RELAXED gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed

#if defined(VARIANT_cas_loop) || defined(VARIANT_packed_min) || defined(VARIANT_look_then_min)
#define PACKED
layout(binding = 0) buffer Pixels { uint64_t pixels[]; };  // depth in the high bits
#else
struct Pixel {
  uint colour;
  uint depth;
};
layout(binding = 0) coherent buffer Pixels { Pixel pixels[]; };
#endif
layout(binding = 1) buffer Locks { uint locks[]; };
layout(push_constant) uniform Arguments { uint n, size, patience; };

void main() {
  const uint i = thread_index();
  if (i >= n) return;
  const uint at = random_below(7, i, size);
  const uint depth = shuffle_bits(i, 31);
  const uint colour = random_bits(8, i).x;
#ifdef PACKED
  const uint64_t own = pack64(uvec2(colour, depth));
#endif

#if defined(VARIANT_packed_min)
  atomicMin(pixels[at], own);
#elif defined(VARIANT_look_then_min)
  if (atomicLoad(pixels[at], RELAXED) > own) atomicMin(pixels[at], own);
#elif defined(VARIANT_cas_loop)
  uint64_t seen = atomicLoad(pixels[at], RELAXED);
  for (uint retry = 0; seen > own && retry < kMostRetries; ++retry) {
    const uint64_t assumed = seen;
    seen = atomicCompSwap(pixels[at], assumed, own);
    if (seen == assumed) break;
  }

#elif defined(VARIANT_least_depth)
  // Without 64-bit atomics: one dispatch finds each pixel's depth, and the next writes its colour.
  atomicMin(pixels[at].depth, depth);
#elif defined(VARIANT_colour_if_nearest)
  if (pixels[at].depth == depth) pixels[at].colour = colour;

#else
  // A pixel only comes nearer, so a fragment that is already hidden needs no lock. The work is inside
  // the loop, and the subgroup leaves together: see mutex/locks.comp.
  bool done = false;
  while (!subgroupAll(done)) {
    done = done || atomicLoad(pixels[at].depth, RELAXED) <= depth || exhausted(patience);
    if (done || atomicExchange(locks[at], 1) != 0) continue;
    memoryBarrierBuffer();  // so that the last holder's pixel is seen
    if (atomicLoad(pixels[at].depth, RELAXED) > depth) {
      pixels[at].colour = colour;
      atomicStore(pixels[at].depth, depth, RELAXED);
    }
    memoryBarrierBuffer();  // so that the next holder sees this one's
    atomicExchange(locks[at], 0);
  }
#endif
}
