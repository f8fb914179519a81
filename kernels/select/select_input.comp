#version 460
#extension GL_GOOGLE_include_directive : require
// Variants: fill check
// The input of the `select` family and its check, as in benchmarks/select/input.cuh. Never timed.
#include "common/index.glsl"
#include "common/tally.glsl"

layout(binding = 0) buffer Items { uint items[]; };

const uint kKeptBit = 1u << 31;

#ifdef VARIANT_fill
// Clustered, the kept items are a square in the middle of a square frame.
layout(push_constant) uniform Arguments { uint n, keep_ppm, clustered, side, square; };

void main() {
  const uint i = thread_index();
  if (i >= n) return;
  const uint margin = (side - square) / 2;
  const bool kept = clustered != 0 ? i % side - margin < square && i / side - margin < square
                                   : random_below(2, i, 1000000) < keep_ppm;
  items[i] = i * 0x9E3779B1u & ~kKeptBit | (kept ? kKeptBit : 0);
  tally(i, kept);
}

#else
layout(binding = 2) readonly buffer Output { uint outputs[]; };
layout(binding = 3) buffer Seen { uint seen[]; };
layout(push_constant) uniform Arguments { uint n, kept, ordered; };

uint index_of(uint item) { return item * 0x0E8B2F51u & ~kKeptBit; }

bool is_wrong(uint i) {
  const uint item = outputs[i];
  const uint index = index_of(item);
  if ((item & kKeptBit) == 0 || index >= n || items[index] != item) return true;
  if (ordered != 0) return i > 0 && index_of(outputs[i - 1]) >= index;
  const uint bit = 1u << index % 32;
  return (atomicOr(seen[index / 32], bit) & bit) != 0;
}

void main() {
  if (thread_index() < kept) tally(thread_index(), is_wrong(thread_index()));
}
#endif
