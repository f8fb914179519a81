// Counts keys into bins and lists the large ones in order, then checks both against the CPU.
// Exit status: 0 right; 1 wrong, or a CUDA error; 77 no GPU.
#include <contend/histogram.cuh>
#include <contend/select.cuh>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <iterator>
#include <memory>
#include <random>
#include <stdexcept>
#include <vector>

namespace {

constexpr std::int64_t kKeys = 1'000'003;
constexpr int kBins = 1000;
constexpr int kNoGpuStatus = 77;

struct IsLarge {
  __host__ __device__ bool operator()(unsigned key) const { return key >= 900; }
};

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

struct Free {
  void operator()(void* memory) const { cudaFree(memory); }
};

template <class T>
std::unique_ptr<T, Free> allocate(std::size_t count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)));
  return std::unique_ptr<T, Free>(memory);
}

template <class T>
std::vector<T> to_host(const T* items, std::size_t count) {
  std::vector<T> copy(count);
  check(cudaMemcpy(copy.data(), items, count * sizeof(T), cudaMemcpyDeviceToHost));
  return copy;
}

// As in CUB: call once with no storage to learn its size, then again to run.
template <class Call>
void run(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const auto temp = allocate<char>(bytes);
  check(call(temp.get(), bytes));
  check(cudaDeviceSynchronize());
}

std::vector<unsigned> count_on_gpu(const unsigned* keys) {
  const auto counts = allocate<unsigned>(kBins);
  run([&](void* temp, std::size_t& bytes) {
    return contend::histogram(temp, bytes, keys, kKeys, counts.get(), kBins, cudaStreamLegacy);
  });
  return to_host(counts.get(), kBins);
}

std::vector<unsigned> select_on_gpu(const unsigned* keys) {
  const auto large = allocate<unsigned>(kKeys);
  const auto count = allocate<std::int64_t>(1);
  run([&](void* temp, std::size_t& bytes) {
    return contend::select_if<contend::order::stable>(temp, bytes, keys, kKeys, large.get(),
                                                      count.get(), IsLarge{}, cudaStreamLegacy);
  });
  return to_host(large.get(), to_host(count.get(), 1)[0]);
}

void count_select_and_check() {
  std::vector<unsigned> keys(kKeys);
  std::mt19937 random;
  std::generate(keys.begin(), keys.end(), [&] { return random() % kBins; });
  const auto gpu_keys = allocate<unsigned>(kKeys);
  check(cudaMemcpy(gpu_keys.get(), keys.data(), kKeys * sizeof(unsigned), cudaMemcpyHostToDevice));

  std::vector<unsigned> counts(kBins);
  for (const unsigned key : keys) ++counts[key];
  if (count_on_gpu(gpu_keys.get()) != counts) throw std::runtime_error("the histogram is wrong");

  std::vector<unsigned> large;
  std::copy_if(keys.begin(), keys.end(), std::back_inserter(large), IsLarge{});
  if (select_on_gpu(gpu_keys.get()) != large) throw std::runtime_error("the selection is wrong");

  std::cout << "Counted " << kKeys << " keys and selected " << large.size()
            << ". Both match the CPU.\n";
}

}  // namespace

int main() {
  int gpus = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&gpus); status != cudaSuccess) {
    std::cerr << "No GPU can be used: " << cudaGetErrorString(status) << ".\n";
    return kNoGpuStatus;
  }
  try {
    count_select_and_check();
  } catch (const std::exception& error) {
    std::cerr << "Failed: " << error.what() << ".\n";
    return 1;
  }
}
