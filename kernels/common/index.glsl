// An invocation's place in its dispatch, and the integer mixing of index.cuh, bit for bit.

layout(local_size_x_id = 0) in;

// A dispatch with more workgroups than a row may have is laid out in rows of 32,768.
uint group_index() { return gl_WorkGroupID.y * 32768 + gl_WorkGroupID.x; }
uint thread_index() { return group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x; }
// For a dispatch of one row. A shader that calls it is never split by workgroups.
uint thread_count() { return gl_NumWorkGroups.x * gl_WorkGroupSize.x; }

// 64-bit integers are optional, so these are pairs, with the low word first.
uvec2 times(uvec2 a, uvec2 b) {
  uvec2 product;
  umulExtended(a.x, b.x, product.y, product.x);
  return uvec2(product.x, product.y + a.x * b.y + a.y * b.x);
}

uvec2 xor_shifted(uvec2 x, uint by) { return x ^ uvec2(x.x >> by | x.y << (32 - by), x.y >> by); }

uvec2 random_bits(uint seed, uint i) {
  uvec2 x = times(uvec2(i + 1, 0), uvec2(0x7F4A7C15u, 0x9E3779B9u));
  uint carry;
  x.x = uaddCarry(x.x, seed, carry);
  x.y += carry;
  x = times(xor_shifted(x, 30), uvec2(0x1CE4E5B9u, 0xBF58476Du));
  x = times(xor_shifted(x, 27), uvec2(0x133111EBu, 0x94D049BBu));
  return xor_shifted(x, 31);
}

uint random_below(uint seed, uint i, uint bound) {
  uint high, low;
  umulExtended(random_bits(seed, i).y, bound, high, low);
  return high;
}

// A compare-and-swap fails only because another has succeeded, so its loop cannot hang. No input
// needs this many tries; the bound is for a faulty driver.
const uint kMostRetries = 1 << 16;

uint churn(uint state, uint steps) {
  for (uint step = 0; step < steps; ++step) state = state * (2 * state + 1) + 0x9E3779B1u;
  return state;
}

// For up to 31 bits.
uint shuffle_bits(uint x, uint bits) {
  const uint mask = (1u << bits) - 1;
  const uint middle = (bits + 1) / 2;
  x = x * 0x9E3779B1u & mask;
  x = (x ^ x >> middle) * 0x85EBCA6Bu & mask;
  return x ^ x >> middle;
}
