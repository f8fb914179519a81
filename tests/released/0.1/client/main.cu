// A user's program for release 0.1. It makes each public call of that release's library.
#define CONTEND_WAIT_LIMIT_MS 5000

#include <contend/delegated_mutex.cuh>
#include <contend/grid_barrier.cuh>
#include <contend/histogram.cuh>
#include <contend/mutex.cuh>
#include <contend/scatter.cuh>
#include <contend/select.cuh>
#include <contend/warp.cuh>
#include <contend/work_queue.cuh>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <vector>

namespace {

constexpr int kBlocks = 4;
constexpr int kThreads = 64;
constexpr int kItems = kBlocks * kThreads;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "Wrong: %s\n", what);
  std::exit(1);
}

void ok(cudaError_t status) { expect(status == cudaSuccess, cudaGetErrorString(status)); }

template <class T>
T* zeros(std::size_t n = 1) {
  T* array = nullptr;
  ok(cudaMalloc(&array, n * sizeof(T)));
  ok(cudaMemset(array, 0, n * sizeof(T)));
  return array;
}

// Item i is i modulo `period`.
template <class T>
T* repeating(int period) {
  std::vector<T> items;
  for (int i = 0; i < kItems; ++i) items.push_back(static_cast<T>(static_cast<float>(i % period)));
  T* array = zeros<T>(kItems);
  ok(cudaMemcpy(array, items.data(), kItems * sizeof(T), cudaMemcpyHostToDevice));
  return array;
}

template <class T>
T read(const T* from) {
  T value;
  ok(cudaMemcpy(&value, from, sizeof(T), cudaMemcpyDeviceToHost));
  return value;
}

template <class Call>
void with_storage(Call call) {
  std::size_t bytes = 0;
  ok(call(nullptr, bytes));
  ok(call(zeros<char>(bytes), bytes));
}

struct IsOdd {
  __device__ bool operator()(int key) const { return key % 2 != 0; }
};

void use_device_wide_calls() {
  const int* keys = repeating<int>(4);
  const float* samples = repeating<float>(4);
  unsigned* counts = zeros<unsigned>(4);
  with_storage([&](void* temp, std::size_t& bytes) {
    return contend::histogram<int, unsigned>(temp, bytes, keys, kItems, counts, 4);
  });
  expect(read(counts + 3) == kItems / 4, "histogram of keys");
  with_storage([&](void* temp, std::size_t& bytes) {
    return contend::histogram(temp, bytes, samples, kItems, counts, contend::even_bins{2, 0, 4});
  });
  expect(read(counts + 1) == kItems / 2, "histogram of samples");
  with_storage([&](void* temp, std::size_t& bytes) {
    return contend::histogram(temp, bytes, samples, kItems, counts, {1, 0.0F, 3.0F}, nullptr);
  });
  expect(read(counts) == kItems / 4 * 3, "histogram with bins in braces");

  float* sums = zeros<float>(4);
  const auto add_floats = &contend::scatter_add<int, float>;
  with_storage([&](void* temp, std::size_t& bytes) {
    return add_floats(temp, bytes, keys, samples, kItems, sums, 4, nullptr);
  });
  expect(read(sums + 2) == kItems / 2, "scatter_add of floats");
  const __half* halves = repeating<__half>(4);
  __half* half_sums = zeros<__half>(4);
  with_storage([&](void* temp, std::size_t& bytes) {
    return contend::scatter_add(temp, bytes, keys, halves, kItems, half_sums, 4);
  });
  expect(__half2float(read(half_sums + 1)) == kItems / 4, "scatter_add of halves");

  int* kept = zeros<int>(kItems);
  auto* count = zeros<std::int64_t>();
  with_storage([&](void* temp, std::size_t& bytes) {
    return contend::select_if(temp, bytes, keys, kItems, kept, count, IsOdd{});
  });
  expect(read(count) == kItems / 2, "select_if");
  with_storage([&](void* temp, std::size_t& bytes) {
    return contend::select_if<contend::order::stable>(temp, bytes, keys, kItems, kept, count,
                                                      IsOdd{});
  });
  expect(read(kept) == 1 && read(kept + kItems / 2 - 1) == 3, "select_if in order");
}

struct Common {
  contend::mutex lock;
  contend::delegated_mutex<int> delegated;
  contend::grid_barrier::storage barrier;
  int locked, posted, added, appended, checked;
  int list[kItems];
};
static_assert(sizeof(contend::mutex) == 8 && sizeof(contend::block_mutex) == 8);

__global__ void contend_for(Common* common) {
  __shared__ contend::block_mutex near;
  __shared__ int in_block;
  if (threadIdx.x == 0) {
    new (&near) contend::block_mutex{};
    in_block = 0;
  }
  __syncthreads();
  near.lock();
  ++in_block;
  near.unlock();
  common->lock.with_lock([&] { ++common->locked; });
  __syncthreads();
  common->lock.with_lock(contend::whole_block{}, [&] { ++common->locked; });
  common->delegated.run(3, [=](int amount) { common->posted += amount; });
  contend::warp_add(&common->added, 4);
  contend::warp_append(common->list, kItems, &common->appended, 1);

  contend::grid_barrier barrier(common->barrier);
  barrier.sync();
  const bool right = in_block == kThreads && common->locked == 2 * kItems &&
                     common->posted == 3 * kItems && common->added == 4 * kItems &&
                     common->appended == kItems && !(threadIdx.x == 0 && !near.try_lock());
  if (right) atomicAdd(&common->checked, 1);
}

using Queue = contend::work_queue<int>;

struct CountDown {
  int* runs;
  __device__ void operator()(int left, const Queue& queue) const {
    atomicAdd(runs, 1);
    if (left > 0) queue.push(left - 1);
  }
};

void use_waiting() {
  Common* common = zeros<Common>();
  ok(contend::launch_resident(contend_for, kBlocks, kThreads, 0, nullptr, common));
  expect(read(&common->checked) == kItems, "the locks, the warp functions or the barrier");

  const int* seeds = repeating<int>(2);
  int* runs = zeros<int>();
  auto* status = zeros<contend::queue_status>();
  with_storage([&](void* temp, std::size_t& bytes) {
    return Queue::run(temp, bytes, seeds, kItems, 64, status, CountDown{runs});
  });
  expect(read(status) == contend::queue_status::done && read(runs) == kItems / 2 * 3, "work_queue");
}

}  // namespace

int main() {
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::fputs("No GPU\n", stderr);
    return 77;
  }
  use_device_wide_calls();
  use_waiting();
  std::puts("Every answer is right.");
}
