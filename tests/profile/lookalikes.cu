// Atomics that resemble ones with a fix, but for which that fix would be wrong as it stands.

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

__global__ void ring(unsigned* head, int* items) { items[atomicInc(head, 1023)] = threadIdx.x; }

__global__ void across_gpus(int* cells) { atomicAdd_system(cells + threadIdx.y, threadIdx.x); }

__global__ void vectors(float4* cells, float4 value) { atomicAdd(cells + threadIdx.y, value); }

__global__ void integers(int* cells) { atomicAdd(cells + threadIdx.y, threadIdx.x); }

__global__ void claiming(int* owners, const int* wanted, int count, int* won) {
#pragma unroll 1
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    if (atomicCAS(owners + wanted[i], 0, 1) == 0) won[i] = 1;
  }
}
