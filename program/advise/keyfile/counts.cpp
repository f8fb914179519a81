// Counts how often each key occurs, exactly, and renumbers the keys on the way.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "program/advise/keyfile/analysis.hpp"
#include "program/advise/keyfile/buckets.hpp"
#include "program/advise/keyfile/tally.hpp"

namespace contend::bench::keyfile {
namespace {

// A counter for each possible key is fastest while the counters stay in the last-level cache.
constexpr std::size_t kMostCounters = 1 << 21;

struct Summary {
  std::uint32_t distinct = 0, hottest = 0;
  double bits = 0;  // the sum of count * log2(count)

  void add(const Summary& part) {
    distinct += part.distinct;
    hottest = std::max(hottest, part.hottest);
    bits += part.bits;
  }
};

Summary summarise(const std::vector<std::uint32_t>& counts) {
  Summary summary;
  for (const std::uint32_t count : counts) {
    if (count > 0) summary.add({1, count, count > 1 ? count * std::log2(count) : 0});
  }
  return summary;
}

template <class T>
Summary count_directly(std::span<T> keys, std::uint64_t span, bool renumber) {
  std::vector<std::uint32_t> counters(span + 1);
  for (const T key : keys) ++counters[key];
  const Summary summary = summarise(counters);
  if (renumber) {
    std::uint32_t rank = 0;
    for (std::uint32_t& counter : counters) rank += std::exchange(counter, rank) > 0 ? 1 : 0;
    for (T& key : keys) key = counters[key];
  }
  return summary;
}

// The rank of each of the distinct `keys`. A counting sort on their leading bits leaves the
// comparison sort a key or two at a time, unless they cluster.
std::vector<std::uint32_t> ranks_of(const std::vector<std::uint64_t>& keys) {
  if (keys.empty()) return {};
  const auto [least, greatest] = std::minmax_element(keys.begin(), keys.end());
  const auto shift = std::bit_width((*greatest - *least) / std::max<std::size_t>(keys.size(), 2));
  const auto group_of = [shift, least = *least](std::uint64_t key) {
    return (key - least) >> shift;
  };
  std::vector<std::uint32_t> starts(group_of(*greatest) + 2), order(keys.size());
  for (const std::uint64_t key : keys) ++starts[group_of(key)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t at = 0; at < keys.size(); ++at) order[--starts[group_of(keys[at])]] = at;

  for (std::size_t group = 0; group + 1 < starts.size(); ++group) {
    std::sort(order.begin() + starts[group], order.begin() + starts[group + 1],
              [&](auto a, auto b) { return keys[a] < keys[b]; });
  }
  std::vector<std::uint32_t> ranks(keys.size());
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

template <class T>
Summary count_in_buckets(std::span<T> keys, bool renumber, const KeyProgress& progress) {
  Buckets<T> buckets(keys, progress);
  std::vector<Summary> parts(buckets.size());
  for_each_task(buckets.size(), "counting", progress, [&](std::size_t at) {
    const std::span<T> bucket = buckets[at];
    Tally tally(std::min(bucket.size(), Buckets<T>::kKeysPerBucket));
    for (T& key : bucket) key = tally.add(key);
    parts[at] = summarise(tally.counts());
    if (!renumber) return;
    const auto ranks = ranks_of(tally.keys());
    for (T& index : bucket) index = ranks[index];
  });
  Summary summary;
  std::vector<std::uint32_t> below;  // how many distinct keys lie in lower buckets
  for (const Summary& part : parts) {
    below.push_back(summary.distinct);
    summary.add(part);
  }
  if (renumber) {
    buckets.pair_up("renumbering", [&](T& key, T rank, std::size_t at) { key = below[at] + rank; });
  }
  return summary;
}

}  // namespace

void profile_counts(Offsets& keys, std::uint64_t span, bool renumber, const KeyProgress& progress,
                    Profile& profile) {
  std::visit(
      [&](auto& typed) {
        const Summary summary = span < std::min(typed.size(), kMostCounters)
                                    ? count_directly(std::span(typed), span, renumber)
                                    : count_in_buckets(std::span(typed), renumber, progress);
        const auto count = static_cast<double>(typed.size());
        profile.distinct = summary.distinct;
        profile.hottest_share = summary.hottest / count;
        // Exactly 0 for one key, which the difference may miss by rounding.
        profile.entropy_bits = summary.distinct > 1 ? std::log2(count) - summary.bits / count : 0;
      },
      keys);
}

}  // namespace contend::bench::keyfile
