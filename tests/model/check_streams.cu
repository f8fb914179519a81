// Compares the cost model with this GPU, on streams of adds that a seed chooses.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <future>
#include <vector>

#include "common/index.cuh"
#include "harness/averages.hpp"
#include "harness/cuda/device_array.hpp"
#include "harness/cuda/launch.cuh"
#include "harness/stopwatch.hpp"
#include "program/model/prediction.hpp"
#include "program/profile/constants.hpp"

namespace contend::bench {
namespace {

constexpr i64 kAdds = 1 << 24;
constexpr int kStreams = 120;
constexpr const char* kKinds[] = {"uniform", "power_law", "one_hot",  "few_hot", "runs",  "sorted",
                                  "strided", "bell",      "drifting", "rows",    "sweep", "phases"};

struct Stream {
  __host__ __device__ u32 operator()(i64 i) const {
    const auto below = [&](u64 salt, i64 index, u32 limit) {
      return random_below(seed + salt, index, limit);
    };
    const auto fraction = [&](u64 salt) { return below(salt, i, 1 << 30) / double(1 << 30); };
    const u32 uniform = below(0, i, cells);
    const bool is_hot = fraction(1) < share;
    const u32 in_order = i * cells / kAdds;
    switch (kind) {
      case 1:  // the key of rank r has a chance in proportion to 1 / r
        return below(2, i64(pow(double(cells), fraction(1))), cells);
      case 2:
        return is_hot ? below(2, 0, cells) : uniform;
      case 3:
        return is_hot ? below(2, below(3, i, size), cells) : uniform;
      case 4:
        return below(0, i / size, cells);
      case 5:
        return in_order;
      case 6:
        return uniform / size * size;
      case 7:
        return (u64{uniform} + below(1, i, cells) + below(2, i, cells) + below(3, i, cells)) / 4;
      case 8:
        return (in_order + below(0, i, 64 * size)) % cells;
      case 9:
        return (below(0, i / size, cells) + i % size) % cells;
      case 10:
        return i * (1 + size / 16) % cells;
      case 11:
        return below(1, i >> 21, 2) == 0 ? uniform % size : uniform;
      default:
        return uniform;
    }
  }

  u64 seed;
  int kind;
  u32 cells;
  u32 size;      // of a run, a row, a stride or a set of hot keys
  double share;  // of the hot keys
  bool floats;
};

Stream stream_for(u64 seed, int index) {
  const auto between = [&](int draw, double least, double most) {
    return least * std::pow(most / least, random_below(seed, 8 * index + draw, 1000) / 999.0);
  };
  return {.seed = random_bits(seed, 8 * index),
          .kind = index % int(std::size(kKinds)),
          .cells = u32(between(1, 300, 1e8)),
          .size = u32(between(2, 2, 256)),
          .share = between(3, 0.002, 0.5),
          .floats = random_below(seed, 8 * index + 4, 2) == 0};
}

__global__ void write_keys(Stream stream, u32* keys) {
  keys[thread_index()] = stream(thread_index());
}

template <class T>
__global__ void add_ones(const u32* keys, T* cells) {
  atomicAdd(cells + keys[thread_index()], T{1});
}

double measure_stream(const Stream& keys_of, const DeviceArray<u32>& keys) {
  const DeviceArray<u32> cells(keys_of.cells);
  cells.clear();
  launch(write_keys, grid_for(kAdds), keys_of, keys.data());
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
  for (int i = 0; i < kStreams; ++i) measured.push_back(measure_stream(stream_for(seed, i), keys));
  std::vector<std::future<double>> predictions;
  for (int i = 0; i < kStreams; ++i) {
    predictions.push_back(
        std::async(std::launch::async, predict_stream, stream_for(seed, i), constants.costs));
  }

  std::puts("kind,type,cells,size,share,measured_us,predicted_us");
  std::vector<double> errors;
  int close = 0;
  for (int i = 0; i < kStreams; ++i) {
    const Stream stream = stream_for(seed, i);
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
