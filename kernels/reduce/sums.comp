#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Variants: native cas_loop
// Adds errors to three shared figures, as in baselines.cuh. The atomics are relaxed: the figures are
// read only after the dispatch.
#include "common/index.glsl"

// Who adds to the shared figures: each invocation, each subgroup, or else each workgroup.
const uint kByThread = 0, kByWarp = 1;
layout(constant_id = 2) const uint kAdders = kByThread;

layout(binding = 0) readonly buffer Errors { float errors[]; };
layout(binding = 0) readonly buffer Vectors { vec4 vectors[]; };  // the same array
layout(binding = 1) buffer Sums { double sums[]; };  // of |error|, and of its square
layout(binding = 1) buffer Bits { uint64_t bits[]; };  // the same array, and then the count
layout(push_constant) uniform Arguments { uint first, end; };  // `first` is a multiple of 4

// One per subgroup of at least four. The count is a double too until it is added.
layout(constant_id = 1) const uint kSharedWords = 8;
shared dvec4 parts[kSharedWords / 8];

dvec3 figures_of(float error) { return dvec3(abs(error), double(error) * error, 1); }

void add(uint which, double value) {
#ifdef VARIANT_native
  atomicAdd(sums[which], value);
#else
  uint64_t seen = atomicLoad(bits[which], gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
  for (uint retry = 0; retry < kMostRetries; ++retry) {
    const uint64_t assumed = seen;
    seen = atomicCompSwap(bits[which], assumed, doubleBitsToUint64(uint64BitsToDouble(assumed) + value));
    if (seen == assumed) break;
  }
#endif
}

// Each invocation sums many errors, so the atomics' cost is negligible. Only invocation 0 gets the
// result.
dvec3 workgroup_sum() {
  dvec3 own = thread_index() < end % 4 ? figures_of(errors[end - 1 - thread_index()]) : dvec3(0);
  for (uint i = first / 4 + thread_index(); i < end / 4; i += thread_count()) {
    const vec4 four = vectors[i];
    own += figures_of(four.x) + figures_of(four.y) + (figures_of(four.z) + figures_of(four.w));
  }
  own = subgroupAdd(own);
  if (subgroupElect()) parts[gl_SubgroupID].xyz = own;
  barrier();
  dvec3 sum = dvec3(0);
  for (uint i = 0; gl_LocalInvocationID.x == 0 && i < gl_NumSubgroups; ++i) sum += parts[i].xyz;
  return sum;
}

void main() {
  dvec3 part = dvec3(0);
  if (kAdders > kByWarp) part = workgroup_sum();
  else if (first + thread_index() < end) part = figures_of(errors[first + thread_index()]);
  if (kAdders == kByWarp) {
    part = subgroupAdd(part);
    if (!subgroupElect()) return;
  }
  if (part.z == 0) return;
  add(0, part.x);
  add(1, part.y);
  atomicAdd(bits[2], uint64_t(uint(part.z)));
}
