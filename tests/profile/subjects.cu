// Programs to profile, chosen by the first argument. Each prints a checksum of what it computed.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

constexpr int kBlock = 256;
constexpr int kItems = 1 << 20;
constexpr int kWords = 1 << 22;
constexpr int kLaunches = 6;

__device__ unsigned item() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ unsigned mixed(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

__device__ unsigned work(unsigned x, int rounds) {
  for (int i = 0; i < rounds; ++i) x = mixed(x + i);
  return x;
}

__device__ float* floats(unsigned* words) { return reinterpret_cast<float*>(words); }

// Kernels that their atomics slow down, each for another reason.

__global__ void same_in_warp(unsigned* out) {
  atomicAdd(floats(out) + mixed(item() / 32) % 65536, 1.0F);
}

__global__ void one_hot(unsigned* out) {
  const unsigned key = mixed(item());
  atomicAdd(floats(out) + (key % 16 == 0 ? 0 : key / 16 % kWords), 1.0F);
}

__global__ void neighbours(unsigned* out) {
  if (threadIdx.x % 32 == 0) atomicAdd(out + mixed(item()) % 16 * 8, 1);
}

__global__ void four_scalars(unsigned* out) {
  float* record = floats(out) + mixed(item()) % (kWords / 4) * 4;
  for (int i = 0; i < 4; ++i) atomicAdd(record + i, 1.0F);
}

__global__ void misses(unsigned* out) { atomicAdd(out + mixed(item()) % (64 * kWords), 1); }

__global__ void maximum_by_cas(unsigned* out) {
  unsigned* cell = out + mixed(item()) % 4096;
  const float value = mixed(item() + kItems) % 1000;
  unsigned seen = *cell, expected;
  do {
    expected = seen;
    seen = atomicCAS(cell, expected, __float_as_uint(fmaxf(value, __uint_as_float(expected))));
  } while (seen != expected);
}

__global__ void shared_floats(unsigned* out) {
  __shared__ float bins[kBlock];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 8; ++i) atomicAdd(bins + mixed(8 * item() + i) % 4, 1.0F);
  __syncthreads();
  out[item()] = bins[threadIdx.x];
}

__global__ void spin_lock(unsigned* out) {
  if (item() % 4096 != 0) return;
  for (int tries = 0; atomicCAS(out, 0, 1) != 0; ++tries) {
    if (tries > 1 << 22) return;
  }
  __threadfence();
  ++*static_cast<volatile unsigned*>(out + 64);
  __threadfence();
  atomicExch(out, 0);
}

__global__ void take_slots(unsigned* out) { out[1 + atomicAdd(out, 1) % kItems] = 1; }

// One of each kind of instruction.
__global__ void kinds(unsigned* out) {
  __shared__ unsigned counts[32];
  if (item() >= 1024) return;
  counts[threadIdx.x % 32] = 0;
  __syncthreads();
  atomicAdd(out + item(), 1);
  out[2048 + item()] = atomicMax(out + 1024 + item(), 5);
  atomicAdd(reinterpret_cast<unsigned long long*>(out + 4096) + item(), 1);
  atomicAdd(reinterpret_cast<__half*>(out + 8192) + item(), __half(1));
  atomicAdd(reinterpret_cast<__half2*>(out + 12288) + item(), __half2(1, 1));
#if __CUDA_ARCH__ >= 900
  atomicAdd(reinterpret_cast<float4*>(out + 16384) + item(), float4{1, 1, 1, 1});
#endif
  atomicAdd(counts + item() % 4, item());
  unsigned* volatile generic = item() % 2 == 0 ? counts + 8 : out + 32768;
  atomicOr(generic, item());
  __syncthreads();
  out[65536 + item()] = counts[threadIdx.x % 32];
}

// The compiler cannot tell which memory `cell` is in.
__global__ void generic(unsigned* out) {
  __shared__ unsigned cells[kBlock];
  cells[threadIdx.x] = 0;
  const bool is_shared = item() < kItems / 2 && item() % 2 == 0;
  unsigned* volatile cell = is_shared ? cells + threadIdx.x : out + mixed(item()) % kItems;
  atomicAdd(cell, 1);
  if (is_shared) out[kItems + item()] = *cell;
}

// Kernels whose atomics do not matter.

__global__ void one_per_block(unsigned* out) {
  out[64 + item()] = work(item(), 100);
  if (threadIdx.x == 0) atomicAdd(out, 1);
}

__global__ void rare_error(unsigned* out) {
  if (work(item(), 20) % 10000 == 0) atomicAdd(out, 1);
}

__global__ void long_work_then_scatter(unsigned* out) {
  atomicAdd(out + work(item(), 1000) % kWords, 1);
}

__global__ void long_work_then_merge(unsigned* out) {
  atomicAdd(floats(out) + item() / 32, work(item(), 2000) % 4);
}

__global__ void coalesced(unsigned* out) { atomicAdd(floats(out) + item(), 1.0F); }

__global__ void reduced_first(unsigned* out) {
  unsigned sum = work(item(), 400) % 16;
  for (int step = 1; step < 32; step *= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(out + blockIdx.x, sum);
}

__global__ void shared_counts(unsigned* out) {
  __shared__ unsigned bins[kBlock];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 4; ++i) atomicAdd(bins + work(item() + i, 20) % kBlock, 1);
  __syncthreads();
  out[item()] = bins[threadIdx.x];
}

__global__ void tile_tickets(unsigned* out) {
  __shared__ unsigned tile;
  if (threadIdx.x == 0) tile = atomicAdd(out, 1) % gridDim.x;
  __syncthreads();
  out[64 + tile * kBlock + threadIdx.x] = work(tile * kBlock + threadIdx.x, 200);
}

__global__ void uncontended_cas(unsigned* out) {
  const unsigned value = work(item(), 300);
  unsigned seen = out[item()], expected;
  do {
    expected = seen;
    seen = atomicCAS(out + item(), expected, expected * 3 + value);
  } while (seen != expected);
}

__global__ void tiny(unsigned* out) {
  if (item() < 64) atomicAdd(floats(out), 1.0F);
}

__global__ void no_atomics(unsigned* out) { out[item()] += 1; }

// All of its blocks must run at once.
__global__ void meets_at_barrier(unsigned* out) {
  atomicAdd(out + item() % 4096, 1);
  cooperative_groups::this_grid().sync();
  out[4096 + item()] = out[item() % 4096];
}

// It ends only after its launch has returned, or else after some seconds.
__global__ void waits_for_host(unsigned* out, const volatile int* go) {
  const long long start = clock64();
  while (*go == 0 && clock64() - start < 1LL << 35) __nanosleep(1'000'000);
  atomicAdd(out + threadIdx.x, *go);
}

__global__ void releases(volatile int* go) { *go = 1; }

using Kernel = void (*)(unsigned*);

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

// Gives `queue` cleared words and a stream of its own.
void run(const std::function<void(unsigned*, cudaStream_t)>& queue, size_t words = kWords) {
  unsigned* out;
  cudaStream_t stream;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaMalloc(&out, words * sizeof *out));
  check(cudaMemsetAsync(out, 0, words * sizeof *out, stream));
  queue(out, stream);
  check(cudaGetLastError());
  std::vector<unsigned> all(kWords);
  check(cudaMemcpyAsync(all.data(), out, kWords * sizeof *out, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  std::printf("%llu\n", std::accumulate(all.begin(), all.end(), 0ULL));
  std::fflush(stdout);
}

void repeat(Kernel kernel, int launches = kLaunches) {
  run(
      [=](unsigned* out, cudaStream_t stream) {
        for (int i = 0; i < launches; ++i) kernel<<<kItems / kBlock, kBlock, 0, stream>>>(out);
      },
      kernel == misses ? 64 * kWords : kWords);
}

void replay_graph(unsigned* out, cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  no_atomics<<<kItems / kBlock, kBlock, 0, stream>>>(out + kItems);
  same_in_warp<<<kItems / kBlock, kBlock, 0, stream>>>(out);
  for (int i = 0; i < 3; ++i) neighbours<<<kItems / kBlock, kBlock, 0, stream>>>(out + 2 * kItems);
  no_atomics<<<kItems / kBlock, kBlock, 0, stream>>>(out + kItems);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&ready, graph));
  for (int i = 0; i < kLaunches; ++i) check(cudaGraphLaunch(ready, stream));
}

// One graph is made before the kernel is traced in the stream, and one after. Both run again later.
void mix_graphs_and_launches(unsigned* out, cudaStream_t stream) {
  const auto launch = [&] { same_in_warp<<<kItems / kBlock, kBlock, 0, stream>>>(out); };
  cudaGraphExec_t ready[2];
  for (cudaGraphExec_t& one : ready) {
    cudaGraph_t graph;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch();
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&one, graph));
    for (int i = 0; i < 25; ++i) launch();
  }
  for (int i = 0; i < 400; ++i) {
    check(cudaGraphLaunch(ready[i % 2], stream));
    launch();
  }
}

void update_graph(unsigned* out, cudaStream_t stream) {
  cudaGraphExec_t ready = nullptr;
  for (int i = 0; i < kLaunches; ++i) {
    cudaGraph_t graph;
    cudaGraphExecUpdateResultInfo result;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    same_in_warp<<<kItems / kBlock, kBlock, 0, stream>>>(out + i);
    check(cudaStreamEndCapture(stream, &graph));
    check(i == 0 ? cudaGraphInstantiate(&ready, graph)
                 : cudaGraphExecUpdate(ready, graph, &result));
    check(cudaGraphLaunch(ready, stream));
  }
}

void release_later(unsigned* out, cudaStream_t stream) {
  int* go;
  check(cudaMallocHost(&go, sizeof *go));
  *go = 0;
  waits_for_host<<<1, 32, 0, stream>>>(out, go);
  *static_cast<volatile int*>(go) = 1;
}

// The kernel waits for a graph of its own module, which is made before its launch or after.
template <bool kGraphFirst>
void release_by_graph(unsigned* out, cudaStream_t stream) {
  int* go = reinterpret_cast<int*>(out + kBlock);
  cudaStream_t other;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  check(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  check(cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal));
  releases<<<1, 1, 0, other>>>(go);
  check(cudaStreamEndCapture(other, &graph));
  // Loading a kernel may wait for the GPU, so both are loaded first.
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, releases));
  check(cudaFuncGetAttributes(&attributes, waits_for_host));
  check(cudaStreamSynchronize(stream));
  if (kGraphFirst) check(cudaGraphInstantiate(&ready, graph));
  waits_for_host<<<1, 32, 0, stream>>>(out, go);
  if (!kGraphFirst) check(cudaGraphInstantiate(&ready, graph));
  check(cudaGraphLaunch(ready, other));
  check(cudaDeviceSynchronize());
  unsigned was_released;
  check(cudaMemcpy(&was_released, out, sizeof was_released, cudaMemcpyDeviceToHost));
  if (was_released == 0) check(cudaErrorTimeout);
}

void fill_the_gpu(unsigned* out, cudaStream_t stream) {
  int per_sm, sms;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, meets_at_barrier, kBlock, 0));
  check(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  void* argument = &out;
  for (int i = 0; i < kLaunches; ++i)
    check(
        cudaLaunchCooperativeKernel(meets_at_barrier, per_sm * sms, kBlock, &argument, 0, stream));
}

void in_threads() {
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) threads.emplace_back([] { repeat(same_in_warp, 50); });
  for (std::thread& thread : threads) thread.join();
}

void in_child() {
  if (fork() == 0) {
    repeat(one_hot);
    std::exit(0);
  }
  wait(nullptr);
  repeat(same_in_warp);
}

int main(int argc, char** argv) {
  const std::vector<Kernel> costly{same_in_warp,   one_hot,       neighbours, four_scalars, misses,
                                   maximum_by_cas, shared_floats, spin_lock,  take_slots};
  const std::vector<Kernel> harmless{
      one_per_block, rare_error,    long_work_then_scatter, long_work_then_merge, coalesced,
      reduced_first, shared_counts, tile_tickets,           uncontended_cas,      tiny,
      no_atomics};
  const auto each = [](const std::vector<Kernel>& kernels) {
    for (const Kernel kernel : kernels) repeat(kernel);
  };
  const std::map<std::string, std::function<void()>> programs{
      {"costly", [&] { each(costly); }},
      {"harmless", [&] { each(harmless); }},
      {"kinds", [] { repeat(kinds); }},
      {"generic", [] { repeat(generic); }},
      {"once", [] { repeat(same_in_warp, 1); }},
      {"graph", [] { run(replay_graph); }},
      {"mixed", [] { run(mix_graphs_and_launches); }},
      {"updated", [] { run(update_graph); }},
      {"waiting", [] { run(release_later); }},
      {"waiting_for_old_graph", [] { run(release_by_graph<true>); }},
      {"waiting_for_new_graph", [] { run(release_by_graph<false>); }},
      {"cooperative", [] { run(fill_the_gpu); }},
      {"threads", in_threads},
      {"child", in_child},
      {"crash", [] { repeat(same_in_warp), std::abort(); }},
      {"interrupted", [] { repeat(same_in_warp), kill(0, SIGINT), sleep(10); }}};
  if (argc != 2 || programs.count(argv[1]) == 0) return 2;
  programs.at(argv[1])();
}
