// Atomics that look alike, but whose meanings need different fixes, or none.

template <class Change>
__device__ int update(int* cell, Change change) {
  int seen = *cell, expected;
  do {
    expected = seen;
    seen = atomicCAS(cell, expected, change(expected));
  } while (seen != expected);
  return seen;
}

__global__ void saturating(int* cell, int amount) {
  update(cell, [=](int old) { return min(old + amount, 255); });
}

__global__ void decaying(int* cell, float amount) {
  update(cell, [=](int old) { return __float_as_int(__expf(__int_as_float(old)) + amount); });
}

__global__ void adding_by_loop(int* cell, int amount, int* before) {
  before[threadIdx.x] = update(cell, [=](int old) { return old + amount; });
}

__global__ void counting_by_loop(int* cell, int amount) {
  update(cell, [=](int old) { return old + amount; });
}

__global__ void subtracted_from(int* cell, int amount) {
  update(cell, [=](int old) { return amount - old; });
}

__global__ void masked(int* cell, int amount) {
  update(cell, [=](int old) { return (old + amount) & 1023; });
}

__global__ void up_to_limit(int* cell, int amount) {
  for (int seen = *cell, expected = ~seen; seen != expected && seen < 1000;) {
    expected = seen;
    seen = atomicCAS(cell, expected, expected + amount);
  }
}

__global__ void summing_by_loop(int* cell, float amount) {
  update(cell, [=](int old) { return __float_as_int(__int_as_float(old) + amount); });
}

__global__ void running_sum(int* cell, float amount, int* before) {
  const int sum =
      update(cell, [=](int old) { return __float_as_int(__int_as_float(old) + amount); });
  if (before != nullptr) before[threadIdx.x] = sum;
}

__global__ void running_sum_in_shared(float* values) {
  __shared__ float sums[32];
  values[threadIdx.x] = atomicAdd(sums + threadIdx.y, values[threadIdx.x]);
}

__global__ void least_float(int* cell, float value) {
  update(cell, [=](int old) { return __float_as_int(fminf(__int_as_float(old), value)); });
}

__global__ void greatest_integer(int* cell, int value) {
  update(cell, [=](int old) { return max(old, value); });
}

__global__ void greatest_magnitude(int* cell, float value) {
  update(cell, [=](int old) { return __float_as_int(fmaxf(fabsf(__int_as_float(old)), value)); });
}

__global__ void unlimited(unsigned* counts) { atomicInc(counts + threadIdx.y, ~0U); }

__global__ void countdown(unsigned* counts) { atomicDec(counts + threadIdx.y, 1023); }

__global__ void tickets_across_gpus(int* cells) {
  cells[1] = atomicAdd_system(cells + threadIdx.y, threadIdx.x);
}

__global__ void ring(unsigned* head, int* items) { items[atomicInc(head, 1023)] = threadIdx.x; }

__global__ void across_gpus(int* cells) { atomicAdd_system(cells + threadIdx.y, threadIdx.x); }

#if __CUDA_ARCH__ >= 900
__global__ void vectors(float4* cells, float4 value) { atomicAdd(cells + threadIdx.y, value); }
#endif

__global__ void integers(int* cells) { atomicAdd(cells + threadIdx.y, threadIdx.x); }

__global__ void claiming(int* owners, const int* wanted, int count, int* won) {
#pragma unroll 1
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    if (atomicCAS(owners + wanted[i], 0, 1) == 0) won[i] = 1;
  }
}
