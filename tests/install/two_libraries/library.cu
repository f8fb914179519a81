// A user's shared library. It is built twice, with ENTRY as the name of its one function, so both
// libraries instantiate the same templates.
#include <contend/grid_barrier.cuh>
#include <contend/histogram.cuh>
#include <contend/scatter.cuh>
#include <contend/select.cuh>
#include <contend/work_queue.cuh>
#include <cstdio>
#include <cstdlib>
#include <memory>

// Not in an unnamed namespace, which would hide every template that takes them.
struct IsZero {
  __device__ bool operator()(unsigned key) const { return key == 0; }
};

struct CountDown {
  unsigned* tasks;

  __device__ void operator()(unsigned left, const contend::work_queue<unsigned>& queue) const {
    atomicAdd(tasks, 1U);
    if (left > 1) queue.push(left - 1);
  }
};

namespace {

constexpr int kNoGpu = 77;
constexpr unsigned kBins = 1 << 20;
constexpr unsigned kKeysPerBin = 8;
constexpr unsigned kKeys = kBins * kKeysPerBin;
constexpr unsigned kBlocks = 2;

struct Data {
  contend::grid_barrier::storage barrier;
  unsigned keys[kKeys];
  unsigned counts[kBins];
  unsigned sums[kBins];
  unsigned zeros[kKeysPerBin];
  std::int64_t zero_count;
  unsigned seed;
  unsigned tasks;
  contend::queue_status status;
  unsigned arrived;
  unsigned saw_all_arrive;
};

void expect(bool right, const char* what) {
  if (right) return;
  std::fprintf(stderr, "%s failed. CUDA says: %s\n", what, cudaGetErrorName(cudaGetLastError()));
  std::exit(EXIT_FAILURE);
}

template <class Call>
void run(const char* what, Call call) {
  void* temp = nullptr;
  std::size_t bytes = 0;
  expect(call(temp, bytes) == cudaSuccess && cudaMalloc(&temp, bytes) == cudaSuccess &&
             call(temp, bytes) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess &&
             cudaFree(temp) == cudaSuccess,
         what);
}

__global__ void meet(contend::grid_barrier::storage* storage, unsigned* arrived,
                     unsigned* saw_all) {
  contend::grid_barrier barrier(*storage);
  atomicAdd(arrived, 1U);
  barrier.sync();
  if (*arrived == gridDim.x) atomicAdd(saw_all, 1U);
}

}  // namespace

extern "C" int ENTRY() {
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::fputs("No GPU\n", stderr);
    return kNoGpu;
  }
  const auto host = std::make_unique<Data>();
  // An odd factor sends each stretch of kBins keys to every bin once.
  for (unsigned i = 0; i < kKeys; ++i) host->keys[i] = i * 0x9E3779B1U % kBins;
  host->seed = 100;
  Data* data = nullptr;
  expect(cudaMalloc(&data, sizeof(Data)) == cudaSuccess &&
             cudaMemcpy(data, host.get(), sizeof(Data), cudaMemcpyHostToDevice) == cudaSuccess,
         "Copying to the GPU");

  run("histogram", [&](void* temp, std::size_t& bytes) {
    return contend::histogram(temp, bytes, data->keys, kKeys, data->counts, kBins);
  });
  run("scatter_add", [&](void* temp, std::size_t& bytes) {
    return contend::scatter_add(temp, bytes, data->keys, data->keys, kKeys, data->sums, kBins);
  });
  run("select_if", [&](void* temp, std::size_t& bytes) {
    return contend::select_if(temp, bytes, data->keys, kKeys, data->zeros, &data->zero_count,
                              IsZero{});
  });
  run("work_queue", [&](void* temp, std::size_t& bytes) {
    return contend::work_queue<unsigned>::run(temp, bytes, &data->seed, 1, 8, &data->status,
                                              CountDown{&data->tasks});
  });
  expect(contend::launch_resident(meet, kBlocks, 1, 0, nullptr, &data->barrier, &data->arrived,
                                  &data->saw_all_arrive) == cudaSuccess,
         "launch_resident");

  expect(cudaMemcpy(host.get(), data, sizeof(Data), cudaMemcpyDeviceToHost) == cudaSuccess &&
             cudaFree(data) == cudaSuccess,
         "Copying from the GPU");
  for (unsigned bin = 0; bin < kBins; ++bin) {
    expect(host->counts[bin] == kKeysPerBin, "The check of histogram");
    expect(host->sums[bin] == kKeysPerBin * bin, "The check of scatter_add");
  }
  expect(host->zero_count == kKeysPerBin, "The check of select_if");
  expect(host->status == contend::queue_status::done && host->tasks == host->seed,
         "The check of work_queue");
  expect(host->saw_all_arrive == kBlocks, "The check of launch_resident");
  std::printf("%s is right\n", __func__);
  return EXIT_SUCCESS;
}
