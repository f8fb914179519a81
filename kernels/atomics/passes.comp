#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Variants: global_u32 global_i32 global_u64 global_f32 global_f64
// Variants: shared_u32 shared_u64 shared_f32 shared_f64
// Variants: relaxed_block relaxed_device acq_rel_block acq_rel_device
// Uncontended throughput, as in passes.cuh: each invocation passes over its four cells again and
// again. The operands are those of operations.cuh, so that a dropped operation shows.

#if defined(VARIANT_relaxed_block) || defined(VARIANT_acq_rel_block)
#define SCOPE gl_ScopeWorkgroup
#elif defined(VARIANT_relaxed_device) || defined(VARIANT_acq_rel_device)
#define SCOPE gl_ScopeQueueFamily
#endif
#ifdef SCOPE
#pragma use_vulkan_memory_model
#endif

#include "common/index.glsl"

// fold() is the sum of a value's 32-bit words.
#if defined(VARIANT_global_f32) || defined(VARIANT_shared_f32)
#define Cell float
uint fold(Cell value) { return floatBitsToUint(value); }
#elif defined(VARIANT_global_f64) || defined(VARIANT_shared_f64)
#define Cell double
uint fold(Cell value) { return unpackDouble2x32(value).x + unpackDouble2x32(value).y; }
#elif defined(VARIANT_global_u64) || defined(VARIANT_shared_u64)
#define Cell uint64_t
uint fold(Cell value) { return uint(value) + uint(value >> 32); }
#elif defined(VARIANT_global_i32)
#define Cell int
uint fold(Cell value) { return uint(value); }
#else
#define Cell uint
uint fold(Cell value) { return value; }
#endif

const uint kThreads = 256, kCellsPerThread = 4, kGroupCells = kThreads * kCellsPerThread;
const uint kMin = 1, kMax = 2, kAnd = 3, kOr = 4, kXor = 5, kExchange = 6, kCas = 7, kFailingCas = 8, kCasLoop = 9;
layout(constant_id = 2) const uint kOperation = 0;  // an add
layout(constant_id = 3) const uint kUsesResult = 0;

layout(binding = 0) buffer Owned { Cell cells[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Arguments { uint passes, bank_ways; };

#if defined(VARIANT_shared_u32) || defined(VARIANT_shared_u64) || defined(VARIANT_shared_f32) || defined(VARIANT_shared_f64)
#define IN_SHARED
shared Cell copy[kGroupCells];
#define CELL copy[at]
#else
#define CELL cells[group_index() * kGroupCells + at]
#endif

Cell run(uint at, uint pass) {
#if defined(VARIANT_global_u32) || defined(VARIANT_global_i32) || defined(VARIANT_global_u64)
  if (kOperation == kMin) return atomicMin(CELL, Cell(99 - pass));
  if (kOperation == kMax) return atomicMax(CELL, Cell(pass + 2));
  if (kOperation == kAnd) return atomicAnd(CELL, ~(Cell(1) << pass));
  if (kOperation == kOr) return atomicOr(CELL, Cell(1) << pass);
  if (kOperation == kXor) return atomicXor(CELL, Cell(1) << pass);
  if (kOperation == kExchange) return atomicExchange(CELL, Cell(pass + 2));
  if (kOperation == kCas) return atomicCompSwap(CELL, Cell(pass + 1), Cell(pass + 2));
  if (kOperation == kFailingCas) return atomicCompSwap(CELL, Cell(100 + pass), Cell(0));
  if (kOperation == kCasLoop) {
    // The cell is this invocation's alone, so the first try succeeds. The bound is for a faulty driver.
    Cell seen = atomicLoad(CELL, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
    for (uint tries = 0; tries < 64; ++tries) {
      const Cell assumed = seen;
      seen = atomicCompSwap(CELL, assumed, assumed + Cell(1));
      if (seen == assumed) break;
    }
    return seen;
  }
#endif
#if defined(VARIANT_acq_rel_block) || defined(VARIANT_acq_rel_device)
  return atomicAdd(CELL, 1u, SCOPE, gl_StorageSemanticsBuffer,
                   gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);
#elif defined(SCOPE)
  return atomicAdd(CELL, 1u, SCOPE, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
#else
  return atomicAdd(CELL, Cell(1));
#endif
}

void main() {
  const uint own = gl_LocalInvocationID.x;
#ifdef IN_SHARED
  for (uint i = own; i < kGroupCells; i += kThreads) copy[i] = cells[group_index() * kGroupCells + i];
  barrier();
#endif
  uint sum = 0;
  for (uint pass = 0; pass < passes; ++pass) {
    [[unroll]] for (uint i = 0; i < kCellsPerThread; ++i) {
      const uint spread = (i * kThreads + own) * bank_ways;
      sum += fold(run(spread % kGroupCells + spread / kGroupCells, pass));
    }
  }
  if (kUsesResult != 0) sums[thread_index()] = sum;
#ifdef IN_SHARED
  barrier();
  for (uint i = own; i < kGroupCells; i += kThreads) cells[group_index() * kGroupCells + i] = copy[i];
#endif
}
