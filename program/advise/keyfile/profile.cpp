// Measures how contended a sequence of keys is, and renumbers the keys while it counts them.
#include <atomic>
#include <bit>
#include <cmath>
#include <future>
#include <numeric>
#include <random>
#include <span>
#include <utility>

#include "program/advise/keyfile/reading.hpp"

namespace contend::bench::keyfile {
namespace {

constexpr std::size_t kWarp = 32, kBlock = 1024;
// Bounds the time. The standard error of a share is then under 0.008.
constexpr std::size_t kMostBlocks = 4096;
// A counter for each possible key is fastest while the counters stay in the last-level cache.
constexpr std::size_t kMostCounters = 1 << 21;
// Smaller buckets count faster, and fewer fill faster.
constexpr std::size_t kKeysPerBucket = 1 << 15, kSamplesPerBucket = 32;
// More would add scratch memory and no speed: the work is bound by memory by then.
constexpr std::size_t kMostThreads = 16;

// Runs numbered tasks on all cores. The caller's thread works too, and it alone reports progress.
void for_each_task(std::size_t count, const char* step, const KeyProgress& progress,
                   const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](bool reports) {
    // Relaxed: the counter only hands out numbers, and the futures publish the results.
    for (std::size_t at; (at = next.fetch_add(1, std::memory_order_relaxed)) < count;) {
      if (reports) progress(step, static_cast<double>(at) / static_cast<double>(count));
      task(at);
    }
  };
  static const std::size_t cores = std::thread::hardware_concurrency();
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min({count, cores, kMostThreads})) {
    others.push_back(std::async(std::launch::async, work, false));
  }
  work(progress && count > 1);
  for (auto& other : others) other.get();
}

// Counts keys in a hash table that is meant to stay in the cache.
class Tally {
 public:
  // Room for this many distinct keys before it has to grow.
  explicit Tally(std::size_t room) {
    while (slots_.size() < 4 * room) grow();
  }

  // Returns the key's index: keys are numbered as they first appear.
  std::uint32_t add(std::uint64_t key) {
    std::uint32_t& slot = slot_of(key);
    if (slot == kFree) {
      slot = keys_.size();
      keys_.push_back(key);
      counts_.push_back(0);
    }
    const std::uint32_t index = slot;  // growing moves the slots
    ++counts_[index];
    if (2 * keys_.size() > slots_.size()) grow();
    return index;
  }

  [[nodiscard]] const std::vector<std::uint64_t>& keys() const { return keys_; }
  [[nodiscard]] const std::vector<std::uint32_t>& counts() const { return counts_; }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;
  static constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

  std::uint32_t& slot_of(std::uint64_t key) {
    // Two rounds, because one leaves keys of some strides in a few slots.
    std::uint64_t hash = key * kGoldenRatio;
    hash = (hash ^ (hash >> 32)) * kGoldenRatio;
    std::size_t at = hash >> (64 - bits_);
    while (slots_[at] != kFree && keys_[slots_[at]] != key) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  void grow() {
    slots_.assign(std::size_t{1} << ++bits_, kFree);
    for (std::uint32_t index = 0; index < keys_.size(); ++index) slot_of(keys_[index]) = index;
  }

  int bits_ = 1;
  std::vector<std::uint32_t> slots_{kFree, kFree};
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint32_t> counts_;
};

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
  const auto range = std::ranges::minmax(keys);
  const auto shift = std::bit_width((range.max - range.min) / std::max(keys.size(), 2UL));
  const auto group_of = [&](std::uint64_t key) { return (key - range.min) >> shift; };
  std::vector<std::uint32_t> starts(group_of(range.max) + 2), order(keys.size());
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

// Calls visit(key, its bucket) for each key in order. `floors` has the least key of each bucket.
template <class T>
void find_buckets(std::span<T> keys, const std::vector<T>& floors, const auto& visit) {
  // Searches that advance together, so that one's loads hide another's latency.
  constexpr std::size_t kSearches = 8;
  for (std::size_t at = 0; at < keys.size(); at += kSearches) {
    std::array<T, kSearches> group{};
    for (std::size_t i = 0; i < kSearches; ++i) group[i] = keys[std::min(at + i, keys.size() - 1)];
    std::array<std::size_t, kSearches> buckets{};
    for (std::size_t step = floors.size() / 2; step > 0; step /= 2) {
      for (std::size_t i = 0; i < kSearches; ++i) {
        const std::size_t higher = buckets[i] + step;
        buckets[i] = floors[higher] <= group[i] ? higher : buckets[i];
      }
    }
    for (std::size_t i = 0; i < kSearches && at + i < keys.size(); ++i)
      visit(keys[at + i], buckets[i]);
  }
}

// Copies the keys into buckets of rising value, as a sample sort does. Each bucket has few enough
// distinct keys to be counted in the cache, and the copy is all the memory that this takes.
template <class T>
Summary count_in_buckets(std::span<T> keys, bool renumber, const KeyProgress& progress) {
  const std::size_t buckets = std::bit_ceil(keys.size() / kKeysPerBucket);
  // The floors are quantiles of a sample, so that clustered keys spread as evenly as hashes do.
  std::minstd_rand random;
  std::vector<T> sample(buckets * kSamplesPerBucket), floors(buckets);
  for (T& key : sample) key = keys[random() % keys.size()];
  std::sort(sample.begin(), sample.end());
  for (std::size_t at = 1; at < buckets; ++at) floors[at] = sample[at * kSamplesPerBucket];

  // Where in the copy each slice of the keys puts its part of each bucket.
  std::vector starts(std::min(buckets, kMostThreads), std::vector<std::uint32_t>(buckets));
  // Calls visit(key, its place in the copy, its bucket). Returns where each slice's parts end.
  const auto for_each_key = [&](const char* step, auto visit) {
    auto next = starts;
    for_each_task(starts.size(), step, progress, [&](std::size_t slice) {
      const std::size_t first = slice * keys.size() / starts.size();
      const std::size_t end = (slice + 1) * keys.size() / starts.size();
      find_buckets(keys.subspan(first, end - first), floors,
                   [&](T& key, std::size_t bucket) { visit(key, next[slice][bucket]++, bucket); });
    });
    return next;
  };
  starts = for_each_key("sizing buckets", [](T&, std::uint32_t, std::size_t) {});
  for (std::uint32_t bucket = 0, start = 0; bucket < buckets; ++bucket) {
    for (auto& slice : starts) start += std::exchange(slice[bucket], start);
  }
  const auto copy = std::make_unique_for_overwrite<T[]>(keys.size());
  const auto ends =
      for_each_key("filling buckets", [&](T key, auto place, auto) { copy[place] = key; });

  std::vector<Summary> parts(buckets);
  for_each_task(buckets, "counting", progress, [&](std::size_t at) {
    const std::span<T> bucket(copy.get() + starts.front()[at], copy.get() + ends.back()[at]);
    Tally tally(std::min(bucket.size(), kKeysPerBucket));
    for (T& key : bucket) key = tally.add(key);
    parts[at] = summarise(tally.counts());
    if (!renumber || bucket.empty()) return;
    const auto ranks = ranks_of(tally.keys());
    for (T& index : bucket) index = ranks[index];
  });
  Summary summary;
  std::vector<std::uint32_t> below;  // how many distinct keys lie in lower buckets
  for (const Summary& part : parts) {
    below.push_back(summary.distinct);
    summary.add(part);
  }
  const auto set_rank = [&](T& key, auto place, auto bucket) { key = below[bucket] + copy[place]; };
  if (renumber) for_each_key("renumbering", set_rank);
  return summary;
}

// How often neighbouring keys, and so neighbouring threads, meet on one address.
template <class T>
void profile_collisions(std::span<T> keys, Profile& profile) {
  const std::size_t blocks = (keys.size() + kBlock - 1) / kBlock;
  const std::size_t stretches = std::min(blocks, kMostBlocks);
  // A random block of each stretch: a fixed stride could keep to one column of an image.
  std::minstd_rand random;
  double sampled = 0, warps = 0, warp_repeats = 0, block_repeats = 0, depths = 0;
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    const std::size_t first = stretch * blocks / stretches;
    const std::size_t length = (stretch + 1) * blocks / stretches - first;
    const std::size_t start = (first + random() % length) * kBlock;
    const std::span<T> block = keys.subspan(start, std::min(kBlock, keys.size() - start));
    Tally tally(kBlock);
    for (std::size_t warp = 0; warp < block.size(); warp += kWarp, ++warps) {
      std::array<std::uint8_t, kBlock> hits{};
      int depth = 0;
      for (const T key : block.subspan(warp, std::min(kWarp, block.size() - warp))) {
        const int on_address = ++hits[tally.add(key)];
        warp_repeats += on_address > 1 ? 1 : 0;
        depth = std::max(depth, on_address);
      }
      depths += depth;
    }
    sampled += static_cast<double>(block.size());
    block_repeats += static_cast<double>(block.size() - tally.keys().size());
  }
  profile.warp_collisions = warp_repeats / sampled;
  profile.block_collisions = block_repeats / sampled;
  profile.warp_depth = depths / warps;
  profile.collisions_sampled = stretches < blocks;
}

}  // namespace

Profile profile_keys(Offsets& offsets, std::uint64_t span, bool renumber,
                     const KeyProgress& progress) {
  const auto profile_of = [&](auto& keys) {
    Profile profile;
    profile_collisions(std::span(keys), profile);
    std::uint32_t runs = 1;
    for (std::size_t at = 1; at < keys.size(); ++at) runs += keys[at] != keys[at - 1] ? 1 : 0;
    const Summary summary = span < std::min(keys.size(), kMostCounters)
                                ? count_directly(std::span(keys), span, renumber)
                                : count_in_buckets(std::span(keys), renumber, progress);
    const auto count = static_cast<double>(keys.size());
    profile.count = std::ssize(keys);
    profile.distinct = summary.distinct;
    profile.mean_run_length = count / runs;
    profile.hottest_share = summary.hottest / count;
    // Exactly 0 for one key, which the difference may miss by rounding.
    profile.entropy_bits = summary.distinct > 1 ? std::log2(count) - summary.bits / count : 0;
    return profile;
  };
  return std::visit(profile_of, offsets);
}

}  // namespace contend::bench::keyfile
