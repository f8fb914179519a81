// Compares the cost model with this GPU, on streams of adds that a seed chooses.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <future>
#include <vector>

#include "harness/averages.hpp"
#include "harness/cuda/device_array.hpp"
#include "harness/cuda/launch.cuh"
#include "harness/stopwatch.hpp"
#include "model/streams.cuh"
#include "program/model/prediction.hpp"
#include "program/profile/constants.hpp"

namespace contend::bench {
namespace {

constexpr i64 kAdds = 1 << 24;
constexpr int kStreams = 120;

template <class T>
__global__ void add_ones(const u32* keys, T* cells) {
  atomicAdd(cells + keys[thread_index()], T{1});
}

double measure_stream(const Stream& keys_of, const DeviceArray<u32>& keys) {
  const DeviceArray<u32> cells(keys_of.cells);
  cells.clear();
  launch(write_keys<u32>, grid_for(kAdds), keys_of, keys.data());
  const auto add = [&] {
    if (!keys_of.floats) return launch(add_ones<u32>, grid_for(kAdds), keys.data(), cells.data());
    launch(add_ones<float>, grid_for(kAdds), keys.data(), reinterpret_cast<float*>(cells.data()));
  };
  add();
  std::vector<double> seconds(3);
  for (double& one : seconds) one = gpu_stopwatch().time(add, Cache::warm, Timing::gated).seconds;
  std::ranges::sort(seconds);
  return median_of_sorted(seconds);
}

double predict_stream(const Stream& stream, const Costs& costs) {
  const auto read = [&](i64 first, std::span<u32> keys) {
    for (u32& key : keys) key = stream(first++);
  };
  return predict({kAdds, stream.cells, 4, stream.floats, read}, costs, 8).seconds();
}

void check_streams(u64 seed, const std::string& runs) {
  use_device(0);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  const auto constants = profiler::constants_for(properties.name, runs);
  const DeviceArray<u32> keys(kAdds);
  std::vector<double> measured;
  for (int i = 0; i < kStreams; ++i)
    measured.push_back(measure_stream(stream_for(seed, i, kAdds), keys));
  std::vector<std::future<double>> predictions;
  for (int i = 0; i < kStreams; ++i) {
    predictions.push_back(std::async(std::launch::async, predict_stream, stream_for(seed, i, kAdds),
                                     constants.costs));
  }

  std::puts("kind,type,cells,size,share,measured_us,predicted_us");
  std::vector<double> errors;
  int close = 0;
  for (int i = 0; i < kStreams; ++i) {
    const Stream stream = stream_for(seed, i, kAdds);
    const double predicted = predictions[i].get();
    std::printf("%s,%s,%u,%u,%.4f,%.1f,%.1f\n", kKinds[stream.kind], stream.floats ? "f32" : "u32",
                stream.cells, stream.size, stream.share, measured[i] * 1e6, predicted * 1e6);
    errors.push_back(std::abs(predicted / measured[i] - 1));
    close += predicted >= measured[i] / 2 && predicted <= 2 * measured[i];
  }
  std::ranges::sort(errors);
  std::fprintf(stderr, "%s, seed %llu, costs from %s: median error %.1f%%; %d of %d within 2x\n",
               properties.name, seed, constants.source.c_str(), 100 * median_of_sorted(errors),
               close, kStreams);
}

}  // namespace
}  // namespace contend::bench

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) throw std::invalid_argument("usage: check_streams SEED [RESULT_FILE]");
  contend::bench::check_streams(std::stoull(argv[1]), argc == 3 ? argv[2] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
