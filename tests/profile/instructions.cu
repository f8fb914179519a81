// A function for each encoding of an atomic instruction, and some with none.

enum Space { global, shared, generic };
enum Use { add, add_and_read, compare };

template <Space kSpace, Use kUse, class T>
__global__ void one_atomic(T* cells, T* volatile* anywhere) {
  __shared__ T own[32];
  T* cell = (kSpace == global ? cells : kSpace == shared ? own : *anywhere) + threadIdx.x;
  if constexpr (kUse == add) atomicAdd(cell, cells[1]);
  if constexpr (kUse == add_and_read) cells[0] = atomicAdd(cell, cells[1]);
  if constexpr (kUse == compare) cells[0] = atomicCAS(cell, cells[1], cells[2]);
}

template <Space kSpace>
void* const kernels[] = {
    (void*)one_atomic<kSpace, add, int>, (void*)one_atomic<kSpace, add_and_read, int>,
    (void*)one_atomic<kSpace, compare, int>, (void*)one_atomic<kSpace, add, float>,
    (void*)one_atomic<kSpace, add_and_read, float>};
void* const* all_kernels[] = {kernels<global>, kernels<shared>, kernels<generic>};

__device__ __noinline__ void called(int* cell) { atomicAdd(cell, 1); }

__global__ void calls(int* cells) { called(cells); }

__global__ void no_atomics(float* cells) {
  __shared__ float own[32];
  own[threadIdx.x] = sinf(cells[threadIdx.x]);
  __syncthreads();
  __threadfence();
  cells[threadIdx.x] = __shfl_xor_sync(~0U, own[31 - threadIdx.x], 1);
}

// Ways to see what another kernel writes.
__global__ void volatile_load(int* cells) { cells[0] = *static_cast<volatile int*>(cells + 1); }
__global__ void load_from_l2(int* cells) { cells[0] = __ldcg(cells + threadIdx.x); }
__global__ void generic_load(volatile int** cells) { *cells[0] = *cells[1]; }

// These loads cannot.
__global__ void plain_loads(int* cells, const int* other) {
  cells[0] = cells[threadIdx.x] + __ldg(other + threadIdx.x) + __ldcs(other + threadIdx.y);
}

__global__ void on_surface(unsigned long long surface, unsigned x) {
  asm volatile("sured.b.add.1d.u32.trap [%0, {%1}], %1;" ::"l"(surface), "r"(x));
}

#if __CUDA_ARCH__ >= 900
__global__ void in_bulk(void* to, unsigned from) {
  asm volatile(
      "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], 64;" ::"l"(to),
      "r"(from));
}

__global__ void on_tensor(void* to, unsigned from) {
  asm volatile(
      "cp.reduce.async.bulk.tensor.1d.global.shared::cta.add.bulk_group [%0, {%1}], [%1];" ::"l"(
          to),
      "r"(from));
}

__global__ void asynchronous(unsigned at) {
  asm volatile(
      "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 "
      "[%0], %0, [%0];" ::"r"(at));
}
#endif
