#include "support/keys.hpp"

#include "scatter/rays.cuh"
#include "support/each.cuh"
#include "support/key_rules.hpp"
#include "support/shared_keys.hpp"
#include "support/sorting.hpp"

namespace contend::bench {
namespace {

// How many of the ascending `values` are below `value`.
template <class T>
__device__ i64 count_below(const T* values, i64 size, T value) {
  i64 low = 0;
  while (low < size) {
    const i64 middle = (low + size) / 2;
    if (values[middle] < value) {
      low = middle + 1;
    } else {
      size = middle;
    }
  }
  return low;
}

void fill_zipf(u32* keys, i64 n, i64 bins, double exponent) {
  const Zipf zipf(bins, exponent);
  const double total = zipf.cumulative.back();
  const i64 step = zipf.step;
  const DeviceArray<double> cumulative(zipf.cumulative);
  for_each_index(n, [=, cumulative = cumulative.data()] __device__(i64 i) {
    const double draw = (random_bits(kKeySeed, i) >> 11) * 0x1p-53 * total;
    keys[i] = (count_below(cumulative, bins - 1, draw) + 1) * step % bins;
  });
  synchronize();
}

}  // namespace

DeviceArray<u32> make_keys(const Axes& axes, i64 n, i64 bins) {
  const DeviceArray<u32> array(n);
  u32* keys = array.data();
  const std::string& distribution = axes.text("keys");
  if (distribution.starts_with("file")) {
    upload_shared_keys(array);
  } else if (distribution == "zipf") {
    fill_zipf(keys, n, bins, zipf_exponent(axes));
  } else if (distribution == "rays" && bins == kImageSide * kImageSide) {
    for_each_index(n, [=] __device__(i64 i) { keys[i] = photon_pixel(i); });
  } else {
    const KeyRule rule = key_rule(distribution, n, bins);
    for_each_index(n, [=] __device__(i64 i) { keys[i] = rule(i); });
  }
  if (distribution == "file_shuffled") return shuffled_copy(array);
  return distribution.ends_with("sorted") ? sorted_copy(array, bins) : array;
}

DeviceArray<u32> count_keys(const DeviceArray<u32>& keys, i64 bins) {
  const DeviceArray<u32> sorted = sorted_copy(keys, bins);
  const DeviceArray<u32> counts(bins);
  for_each_index(
      bins, [sorted = sorted.data(), n = keys.size(), counts = counts.data()] __device__(i64 bin) {
        counts[bin] = count_below<u32>(sorted, n, bin + 1) - count_below<u32>(sorted, n, bin);
      });
  synchronize();
  return counts;
}

}  // namespace contend::bench
