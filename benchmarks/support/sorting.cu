#include "support/sorting.hpp"

#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>

#include "common/place_totals.cuh"
#include "harness/launch.cuh"

namespace contend::bench {
namespace {

int key_bits(i64 bins) { return std::bit_width(static_cast<u64>(bins - 1) | 1); }

Launch sort_keys(const DeviceArray<u32>& keys, const DeviceArray<u32>& sorted, i64 bins) {
  return with_temp_storage([=](void* temp, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(temp, bytes, keys.data(), sorted.data(),
                                          static_cast<int>(keys.size()), 0, key_bits(bins),
                                          stream());
  });
}

// The runs of equal keys in a sorted array, and the launch that ends with their totals in place.
template <class T>
struct Runs {
  explicit Runs(const DeviceArray<T>& output)
      : output(output), keys(output.size()), totals(output.size()) {}

  Launch after(const Launch& sort, const Launch& reduce, std::size_t sorted_bytes) const {
    return {.run =
                [=, *this] {
                  output.clear();
                  sort.run();
                  reduce.run();
                  launch(place_totals<T>, grid_for(output.size()), keys.data(), totals.data(),
                         count.data(), output.data());
                },
            .temp_bytes =
                sort.temp_bytes + reduce.temp_bytes + sorted_bytes + keys.bytes() + totals.bytes()};
  }

  DeviceArray<T> output;
  DeviceArray<u32> keys;
  DeviceArray<T> totals;
  DeviceArray<int> count{1};
};

}  // namespace

DeviceArray<u32> sorted_copy(const DeviceArray<u32>& keys, i64 bins) {
  const DeviceArray<u32> sorted(keys.size());
  const Launch sort = sort_keys(keys, sorted, bins);
  sort.run();
  synchronize();
  return sorted;
}

Launch sort_and_count_runs(const DeviceArray<u32>& keys, const DeviceArray<u32>& counts) {
  const DeviceArray<u32> sorted(keys.size());
  const Runs<u32> runs(counts);
  const Launch encode = with_temp_storage([=](void* temp, std::size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(temp, bytes, sorted.data(), runs.keys.data(),
                                              runs.totals.data(), runs.count.data(),
                                              static_cast<int>(sorted.size()), stream());
  });
  return runs.after(sort_keys(keys, sorted, counts.size()), encode, sorted.bytes());
}

Launch sort_and_sum_runs(const u32* keys, const float* values, i64 n,
                         const DeviceArray<float>& sums) {
  const DeviceArray<u32> sorted_keys(n);
  const DeviceArray<float> sorted_values(n);
  const Runs<float> runs(sums);
  const Launch sort = with_temp_storage([=](void* temp, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(temp, bytes, keys, sorted_keys.data(), values,
                                           sorted_values.data(), static_cast<int>(n), 0,
                                           key_bits(sums.size()), stream());
  });
  const Launch reduce = with_temp_storage([=](void* temp, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(
        temp, bytes, sorted_keys.data(), runs.keys.data(), sorted_values.data(), runs.totals.data(),
        runs.count.data(), cuda::std::plus<>{}, static_cast<int>(n), stream());
  });
  return runs.after(sort, reduce, sorted_keys.bytes() + sorted_values.bytes());
}

}  // namespace contend::bench
