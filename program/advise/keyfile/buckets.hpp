// A copy of the keys in buckets of rising value, as in a sample sort. Each bucket has few enough
// distinct keys to be counted in the cache, and the copy is all the memory that this takes.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <future>
#include <memory>
#include <random>
#include <span>
#include <thread>
#include <utility>

#include "program/advise/keyfile/keys.hpp"

namespace contend::bench::keyfile {

// More would add scratch memory and no speed: the work is bound by memory by then.
constexpr std::size_t kMostThreads = 16;

// Runs numbered tasks on all cores. The caller's thread works too, and it alone reports progress.
inline void for_each_task(std::size_t count, const char* step, const KeyProgress& progress,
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

template <class T>
class Buckets {
 public:
  Buckets(std::span<T> keys, const KeyProgress& progress)
      : keys_(keys),
        progress_(progress),
        copy_(new T[keys.size()]),
        floors_(std::bit_ceil(keys.size() / kKeysPerBucket)),
        starts_(std::min(floors_.size(), kMostThreads),
                std::vector<std::uint32_t>(floors_.size())) {
    choose_floors();
    for_each_task(starts_.size(), "sizing buckets", progress, [&](std::size_t slice) {
      walk(slice, [&](T&, std::size_t bucket) { ++starts_[slice][bucket]; });
    });
    std::uint32_t start = 0;
    for (std::size_t bucket = 0; bucket < size(); ++bucket) {
      for (auto& slice : starts_) start += std::exchange(slice[bucket], start);
    }
    pair_up("filling buckets", [](T& key, T& copy, std::size_t) { copy = key; });
  }

  [[nodiscard]] std::size_t size() const { return floors_.size(); }

  std::span<T> operator[](std::size_t bucket) {
    const std::size_t end = bucket + 1 < size() ? starts_[0][bucket + 1] : keys_.size();
    return {copy_.get() + starts_[0][bucket], copy_.get() + end};
  }

  // Calls visit(key, its place in the copy, its bucket) for every key.
  template <class Visit>
  void pair_up(const char* step, Visit visit) {
    for_each_task(starts_.size(), step, progress_, [&](std::size_t slice) {
      std::vector<std::uint32_t> next = starts_[slice];
      walk(slice, [&](T& key, std::size_t bucket) { visit(key, copy_[next[bucket]++], bucket); });
    });
  }

  // Smaller buckets count faster, and fewer fill faster.
  static constexpr std::size_t kKeysPerBucket = 1 << 15;

 private:
  static constexpr std::size_t kSamplesPerBucket = 32;
  // Searches that advance together, so that one's loads hide another's latency.
  static constexpr std::size_t kSearches = 8;

  // Quantiles of a sample, so that clustered keys spread as evenly as hashes do.
  void choose_floors() {
    std::minstd_rand random;
    std::vector<T> sample(size() * kSamplesPerBucket);
    for (T& key : sample) key = keys_[random() % keys_.size()];
    std::sort(sample.begin(), sample.end());
    for (std::size_t at = 1; at < size(); ++at) floors_[at] = sample[at * kSamplesPerBucket];
  }

  // Calls visit(key, its bucket) for the keys of one slice, in order.
  template <class Visit>
  void walk(std::size_t slice, Visit visit) {
    const std::size_t end = (slice + 1) * keys_.size() / starts_.size();
    for (std::size_t at = slice * keys_.size() / starts_.size(); at < end; at += kSearches) {
      const std::size_t count = std::min(kSearches, end - at);
      std::array<T, kSearches> group{};
      for (std::size_t i = 0; i < kSearches; ++i) group[i] = keys_[std::min(at + i, end - 1)];
      std::array<std::size_t, kSearches> buckets{};
      for (std::size_t step = size() / 2; step > 0; step /= 2) {
        for (std::size_t i = 0; i < kSearches; ++i) {
          const std::size_t higher = buckets[i] + step;
          buckets[i] = floors_[higher] <= group[i] ? higher : buckets[i];
        }
      }
      for (std::size_t i = 0; i < count; ++i) visit(keys_[at + i], buckets[i]);
    }
  }

  std::span<T> keys_;
  const KeyProgress& progress_;
  std::unique_ptr<T[]> copy_;
  std::vector<T> floors_;  // the least key that each bucket may hold
  // Where in the copy each slice of the keys puts its part of each bucket.
  std::vector<std::vector<std::uint32_t>> starts_;
};

}  // namespace contend::bench::keyfile
