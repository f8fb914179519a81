#include "support/vulkan/host_keys.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <thread>

#include "harness/system.hpp"
#include "support/key_rules.hpp"

namespace contend::bench::vulkan {
namespace {

template <class KeyOf>
HostWords generated(i64 n, KeyOf key_of) {
  HostWords keys(n);
  in_parallel(n, [&](i64 first, i64 end) {
    for (i64 i = first; i < end; ++i) keys[i] = key_of(i);
  });
  return keys;
}

HostWords zipf_keys(const Zipf& zipf, i64 n) {
  const auto& sums = zipf.cumulative;
  const i64 bins = std::ssize(sums);
  const auto rank_of = [&](u64 bits, i64 least, i64 most) {
    const double draw = static_cast<double>(bits >> 11) * 0x1p-53 * sums.back();
    return std::lower_bound(sums.begin() + least, sums.begin() + most, draw) - sums.begin();
  };
  // A draw's top 16 bits bound its rank, which leaves little to search.
  std::vector<i64> least((1 << 16) + 1, bins - 1);
  for (u64 top = 0; top < 1 << 16; ++top) least[top] = rank_of(top << 48, 0, bins - 1);
  return generated(n, [&](i64 i) {
    const u64 bits = random_bits(kKeySeed, i);
    return (rank_of(bits, least[bits >> 48], least[(bits >> 48) + 1]) + 1) * zipf.step % bins;
  });
}

void sort_by_counting(HostWords& keys, i64 bins) {
  std::vector<u32> ends = count_keys(keys, bins);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  in_parallel(bins, [&](i64 first, i64 end) {
    for (i64 key = first; key < end; ++key)
      std::fill(keys.begin() + (key == 0 ? 0 : ends[key - 1]), keys.begin() + ends[key], key);
  });
}

}  // namespace

void in_parallel(i64 n, const std::function<void(i64, i64)>& body, i64 most_threads) {
  const i64 parts = std::clamp<i64>(most_threads, 1, usable_cpus());
  std::vector<std::jthread> threads;
  threads.reserve(parts);
  for (i64 part = 0; part < parts; ++part)
    threads.emplace_back(body, n * part / parts, n * (part + 1) / parts);
}

HostWords make_keys(const Axes& axes, i64 n, i64 bins) {
  if (axes.is("keys", "zipf")) return zipf_keys(Zipf(bins, zipf_exponent(axes)), n);
  HostWords keys = generated(n, key_rule(axes.text("keys"), n, bins));
  if (axes.is("keys", "sorted")) sort_by_counting(keys, bins);
  return keys;
}

std::vector<u32> count_keys(const HostWords& keys, i64 bins) {
  std::vector<u32> counts(bins);
  std::mutex adding;
  const auto count_part = [&](i64 first, i64 end) {
    std::vector<u32> own(bins);
    for (i64 i = first; i < end; ++i) ++own[keys[i]];
    const std::scoped_lock lock(adding);
    std::ranges::transform(counts, own, counts.begin(), std::plus{});
  };
  // The threads' own counts are never larger than the keys.
  in_parallel(std::ssize(keys), count_part, std::ssize(keys) / bins);
  return counts;
}

}  // namespace contend::bench::vulkan
