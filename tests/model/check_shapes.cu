// Times the library's device-wide calls against plain atomics, on shapes that a seed chooses.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "contend/histogram.cuh"
#include "contend/scatter.cuh"
#include "contend/scatter_min_max.cuh"
#include "harness/averages.hpp"
#include "harness/cuda/launch.cuh"
#include "harness/stopwatch.hpp"
#include "model/plain_kernels.cuh"
#include "model/streams.cuh"
#include "rows/baselines.cuh"
#include "support/each.cuh"

namespace contend::bench {
namespace {

constexpr int kShapes = 108;  // each call meets each kind of keys
constexpr double kAllowedSeconds = 2e-6;

enum class Call { histogram, add, add_ints, max, max_ints, rows, rows_ints, max_rows, gather };
constexpr const char* kCalls[] = {"histogram", "add f32",  "add i32",      "max f32",   "max i32",
                                  "rows f32",  "rows i32", "max rows f32", "gather f32"};

struct Job {
  Call call;
  Stream keys;
  u32 width = 1;
};

Job job_for(u64 seed, int index) {
  const auto between = [&](int draw, double least, double most) {
    return i64(least * std::pow(most / least, random_below(~seed, 8 * index + draw, 1000) / 999.0));
  };
  Job job{Call(index / std::size(kKinds)), stream_for(seed, index, between(0, 2000, 5e7))};
  if (job.call < Call::rows) return job;
  // Two widths of three are whole 16-byte vectors.
  job.width =
      random_below(~seed, 8 * index + 2, 3) == 0 ? between(3, 2, 300) : 4 * between(3, 1, 512);
  job.keys.n = between(4, 500, std::min(2e7, 2e8 / job.width));
  job.keys.cells = between(5, 50, 2e8 / job.width);
  return job;
}

// Each run starts from a cleared output, and leaves its result there.
template <class T>
double seconds_of(const DeviceArray<T>& output, const std::function<void()>& run) {
  run();  // which loads the kernels
  std::vector<double> seconds;
  do {
    output.clear();
    seconds.push_back(gpu_stopwatch().time(run, Cache::cold, Timing::gated).seconds);
  } while (seconds.size() < (seconds.back() < 1e-3 ? 7 : 1));
  std::ranges::sort(seconds);
  return median_of_sorted(seconds);
}

template <class T>
DeviceArray<T> values_for(i64 count, bool are_small, bool ascend) {
  const DeviceArray<T> values(count);
  // Sums of small whole numbers are exact in any order.
  for_each_index(count, [=, data = values.data()] __device__(i64 i) {
    const int any = ascend ? int(i / 16) : int(random_below(1, i, 1 << 24)) - (1 << 23);
    data[i] = are_small ? (any & 3) - 2 + ((any & 3) >= 2) : any;
  });
  return values;
}

template <class T>
bool are_equal(const DeviceArray<T>& found, const DeviceArray<T>& expected) {
  const auto differs = [a = found.data(), b = expected.data()] __device__(i64 i) {
    return a[i] != b[i];
  };
  return !check_each(found.size(), "cells", differs).failed();
}

struct Times {
  double library = 0;
  double plain = 1e9;
};

// `library(temp, bytes, keys, sources, values, output)` makes the call.
template <class Key, class T, class Update, class Library>
Times measure(const Job& job, Library library) {
  constexpr bool kHasRows = sizeof(Key) == 8;
  constexpr bool kAdds = std::is_same_v<Update, PlainAdd>;
  const u32 n = job.keys.n;
  const u32 cells = job.keys.cells;
  const bool counts = job.call == Call::histogram;
  const bool gathers = job.call == Call::gather;
  const DeviceArray<Key> keys(n), sources(gathers ? n : 1);
  launch(write_keys<Key>, grid_for(n), job.keys, keys.data());
  if (gathers)
    launch(write_keys<Key>, grid_for(n), Stream{1, 0, cells, 0, 0, false, n}, sources.data());
  const auto values =
      values_for<T>(i64{gathers ? cells : n} * job.width, kAdds, !kAdds && job.keys.floats);
  const DeviceArray<T> found(i64{cells} * job.width), expected(found.size());

  Times times;
  const auto try_plain = [&](auto kernel, Grid grid, auto... arguments) {
    const auto run = [&] {
      if (counts) expected.clear();
      launch(kernel, grid, arguments...);
    };
    times.plain = std::min(times.plain, seconds_of(expected, run));
  };
  const auto try_elements = [&](auto kernel, int each) {
    try_plain(kernel, grid_for(ceil_div(i64{n} * job.width, each)), keys.data(),
              gathers ? sources.data() : nullptr, counts ? nullptr : values.data(), n, job.width,
              expected.data());
  };
  try_elements(update_elements<1, kHasRows, Update, Key, T>, 1);
  try_elements(update_elements<4, kHasRows, Update, Key, T>, 4);
  if constexpr (!kHasRows && kAdds && std::is_integral_v<T>) {
    if (counts && expected.bytes() <= 48 << 10) {
      const i64 blocks = std::min<i64>(2 * gpu().sm_count, ceil_div(n, 4096));
      try_plain(count_in_copies, {blocks, 1024, expected.bytes()}, keys.data(), n, expected.data(),
                cells);
    }
  }
  if constexpr (kHasRows && kAdds && std::is_same_v<T, float>) {
    if (!gathers && job.width % 4 == 0 && compiled_sm(add_vectors<8, RowsToAdd<float>>) >= 90) {
      const RowsToAdd<float> rows{keys.data(), values.data(), expected.data(), n, job.width};
      try_plain(add_vectors<1, RowsToAdd<float>>, grid_for(i64{n} * job.width / 4), rows);
      try_plain(add_vectors<8, RowsToAdd<float>>, grid_for(ceil_div(n, 8) * job.width / 4), rows);
    }
  }

  std::size_t bytes = 0;
  const auto call = [&](void* temp) {
    check(library(temp, bytes, keys.data(), sources.data(), values.data(), found.data()));
  };
  call(nullptr);
  const DeviceArray<char> temp(bytes);
  times.library = seconds_of(found, [&] { call(temp.data()); });
  if (!are_equal(found, expected)) throw std::runtime_error("the library's answer is wrong");
  return times;
}

Times measure(const Job& job) {
  const i64 n = job.keys.n;
  const i64 cells = job.keys.cells;
  const auto add = [&](void* temp, std::size_t& bytes, auto keys, auto, auto values, auto output) {
    return scatter_add(temp, bytes, keys, values, n, output, cells, stream());
  };
  const auto max = [&](void* temp, std::size_t& bytes, auto keys, auto, auto values, auto output) {
    return scatter_max(temp, bytes, keys, values, n, output, cells, stream());
  };
  const auto rows = [&](void* temp, std::size_t& bytes, auto keys, auto, auto values, auto output) {
    return scatter_add_rows(temp, bytes, keys, values, n, output, cells, job.width, stream());
  };
  switch (job.call) {
    case Call::histogram:
      return measure<int, int, PlainAdd>(
          job, [&](void* temp, std::size_t& bytes, int* keys, int*, int*, int* output) {
            return histogram(temp, bytes, keys, n, output, cells, stream());
          });
    case Call::add:
      return measure<int, float, PlainAdd>(job, add);
    case Call::add_ints:
      return measure<int, int, PlainAdd>(job, add);
    case Call::max:
      return measure<int, float, PlainMax>(job, max);
    case Call::max_ints:
      return measure<int, int, PlainMax>(job, max);
    case Call::rows:
      return measure<i64, float, PlainAdd>(job, rows);
    case Call::rows_ints:
      return measure<i64, int, PlainAdd>(job, rows);
    case Call::max_rows:
      return measure<i64, float, PlainMax>(job, [&](void* temp, std::size_t& bytes, i64* keys, i64*,
                                                    float* values, float* output) {
        return scatter_max_rows(temp, bytes, keys, values, n, output, cells, job.width, stream());
      });
    case Call::gather:
      return measure<i64, float, PlainAdd>(job, [&](void* temp, std::size_t& bytes, i64* keys,
                                                    i64* sources, float* values, float* output) {
        return rows(temp, bytes, keys, sources, gathered(values, cells, sources), output);
      });
  }
  throw std::logic_error("an unknown call");
}

void check_shapes(u64 seed) {
  use_device(0);
  std::puts("call,keys,n,cells,width,size,share,plain_us,library_us,speed");
  std::vector<double> speeds;
  double logarithms = 0;
  for (int i = 0; i < kShapes; ++i) {
    const Job job = job_for(seed, i);
    std::printf("%s,%s,%lld,%u,%u,%u,%.4f,", kCalls[int(job.call)], kKinds[job.keys.kind],
                static_cast<long long>(job.keys.n), job.keys.cells, job.width, job.keys.size,
                job.keys.share);
    const Times times = measure(job);
    std::printf("%.1f,%.1f,%.3f\n", times.plain * 1e6, times.library * 1e6,
                times.plain / times.library);
    speeds.push_back(times.plain / std::max(times.library - kAllowedSeconds, 1e-9));
    logarithms += std::log(times.plain / times.library);
  }
  std::fprintf(
      stderr,
      "seed %llu: geometric mean %.2fx. Allowing 2 us: worst %.2fx; %td of %d below 0.85x\n", seed,
      std::exp(logarithms / kShapes), std::ranges::min(speeds),
      std::ranges::count_if(speeds, [](double speed) { return speed < 0.85; }), kShapes);
}

}  // namespace
}  // namespace contend::bench

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: check_shapes SEED");
  contend::bench::check_shapes(std::stoull(argv[1]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
