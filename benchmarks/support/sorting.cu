#include "support/sorting.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>

#include "common/place_totals.cuh"
#include "common/word.cuh"
#include "support/each.cuh"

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

// Values travel as plain words, so that types of one size share a sort.
template <class Value>
Launch sort_pairs(const u32* keys, const Value* values, const DeviceArray<u32>& sorted_keys,
                  const DeviceArray<Value>& sorted_values, int bits) {
  using Word = WordOf<Value>;
  return with_temp_storage([=](void* temp, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(temp, bytes, keys, sorted_keys.data(),
                                           reinterpret_cast<const Word*>(values),
                                           reinterpret_cast<Word*>(sorted_values.data()),
                                           static_cast<int>(sorted_keys.size()), 0, bits, stream());
  });
}

// The runs of equal keys in a sorted array, and the launch that ends with their totals in place.
template <class T>
struct Runs {
  Runs(const DeviceArray<T>& output, i64 n)
      : output(output), keys(std::min(n, output.size())), totals(keys.size()) {}

  Launch after(const Launch& sort, const Launch& reduce, std::size_t sorted_bytes) const {
    return {.run =
                [=, *this] {
                  output.clear();
                  sort.run();
                  reduce.run();
                  launch(place_totals<T>, grid_for(keys.size()), keys.data(), totals.data(),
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

DeviceArray<u32> shuffled_copy(const DeviceArray<u32>& keys) {
  constexpr u64 kShuffleSeed = 11;
  const DeviceArray<u32> lots(keys.size()), sorted_lots(keys.size()), shuffled(keys.size());
  for_each_index(keys.size(), [lots = lots.data()] __device__(i64 i) {
    lots[i] = random_bits(kShuffleSeed, i);
  });
  const Launch sort = sort_pairs(lots.data(), keys.data(), sorted_lots, shuffled, 32);
  sort.run();
  synchronize();
  return shuffled;
}

Launch sort_and_count_runs(const DeviceArray<u32>& keys, const DeviceArray<u32>& counts) {
  const DeviceArray<u32> sorted(keys.size());
  const Runs<u32> runs(counts, keys.size());
  const Launch encode = with_temp_storage([=](void* temp, std::size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(temp, bytes, sorted.data(), runs.keys.data(),
                                              runs.totals.data(), runs.count.data(),
                                              static_cast<int>(sorted.size()), stream());
  });
  return runs.after(sort_keys(keys, sorted, counts.size()), encode, sorted.bytes());
}

template <class Value>
Launch sort_and_sum_runs(const u32* keys, const Value* values, i64 n,
                         const DeviceArray<Value>& sums) {
  const DeviceArray<u32> sorted_keys(n);
  const DeviceArray<Value> sorted_values(n);
  const Runs<Value> runs(sums, n);
  const Launch sort = sort_pairs(keys, values, sorted_keys, sorted_values, key_bits(sums.size()));
  const Launch reduce = with_temp_storage([=](void* temp, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(
        temp, bytes, sorted_keys.data(), runs.keys.data(), sorted_values.data(), runs.totals.data(),
        runs.count.data(), cuda::std::plus<>{}, static_cast<int>(n), stream());
  });
  return runs.after(sort, reduce, sorted_keys.bytes() + sorted_values.bytes());
}

template Launch sort_and_sum_runs(const u32*, const float*, i64, const DeviceArray<float>&);
template Launch sort_and_sum_runs(const u32*, const double*, i64, const DeviceArray<double>&);
template Launch sort_and_sum_runs(const u32*, const u32*, i64, const DeviceArray<u32>&);
template Launch sort_and_sum_runs(const u32*, const u64*, i64, const DeviceArray<u64>&);
template Launch sort_and_sum_runs(const u32*, const __half*, i64, const DeviceArray<__half>&);
template Launch sort_and_sum_runs(const u32*, const __nv_bfloat16*, i64,
                                  const DeviceArray<__nv_bfloat16>&);

}  // namespace contend::bench
