// Collects keys in the narrowest type that spans them, and checks each against the options.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "program/advise/keyfile/keys.hpp"

namespace contend::bench::keyfile {

// Reports bad input. Each caller that knows more about the place puts that in front of the cause.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
  throw BadKeys(fmt::format(cause, std::forward<Args>(args)...));
}

using Key = __int128;  // holds any int64 and any uint64

// Each key's distance from the least, which keeps order and equality.
using Offsets = std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>,
                             std::vector<std::uint32_t>, std::vector<std::uint64_t>>;

struct IgnoredKey {
  Key key;
  std::int64_t count = 0;
};

class Store {
 public:
  Store(const KeyOptions& options, std::vector<IgnoredKey> ignored)
      : options_(options), ignored_(std::move(ignored)) {}

  // Refuses a count past the limit. Allocates nothing until keys arrive.
  void expect(std::uint64_t count) {
    if (count > kMostKeys) refuse("more keys than the limit of {} (2^30)", kMostKeys);
    expected_ = std::max(expected_, count);
  }

  // Throws BadKeys with the cause alone: the caller knows the place.
  void add(Key key) {
    for (IgnoredKey& one : ignored_) {
      if (one.key != key) continue;
      ++one.count;
      return;
    }
    if (!spans(key)) admit(key);
    batch_[batched_++] = static_cast<std::uint64_t>(key);
    if (batched_ == batch_.size()) flush();
  }

  [[nodiscard]] bool spans(Key key) const { return key >= least_ && key <= greatest_; }
  [[nodiscard]] bool empty() const { return least_ > greatest_; }
  [[nodiscard]] Key least() const { return least_; }
  [[nodiscard]] Key greatest() const { return greatest_; }
  [[nodiscard]] const std::vector<IgnoredKey>& ignored() const { return ignored_; }

  Offsets take() {
    flush();
    const auto subtract = [base = base_](auto& keys) {
      for (auto& key : keys) key -= base;
    };
    if (base_ != 0) std::visit(subtract, low_bits_);
    return std::move(low_bits_);
  }

 private:
  // Not inlined, because it is rare and would slow the readers' loops.
  [[gnu::noinline]] void admit(Key key) {
    if (!options_.renumber && options_.bins && key >= *options_.bins) {
      refuse("the key {} is not below --bins {}", key, *options_.bins);
    }
    if (!options_.renumber && options_.need_bins && (key < 0 || key >= kMostBins)) {
      refuse(
          "the key {0} is {1}; --renumber maps the keys to dense ones and keeps their order, and "
          "--ignore {0} leaves this one out, as for padding",
          key, key < 0 ? "negative" : "past the limit of 2^28 bins");
    }
    if (empty()) least_ = greatest_ = key;
    least_ = std::min(least_, key);
    greatest_ = std::max(greatest_, key);
    if (greatest_ - least_ > UINT64_MAX) {
      refuse("no 64-bit type holds both {} and {}", least_, greatest_);
    }
  }

  template <class Wide>
  void widen() {
    const auto widened = [&]<class T>(const std::vector<T>& narrow) {
      std::vector<Wide> wide;
      wide.reserve(std::max(expected_, narrow.capacity()));
      for (const T bits : narrow) wide.push_back(base_ + static_cast<T>(bits - base_));
      return wide;
    };
    low_bits_ = std::visit(widened, low_bits_);
  }

  [[gnu::noinline]] void flush() {
    const Key span = greatest_ - least_;
    if (span > UINT32_MAX && low_bits_.index() < 3) widen<std::uint64_t>();
    if (span > UINT16_MAX && low_bits_.index() < 2) widen<std::uint32_t>();
    if (span > UINT8_MAX && low_bits_.index() < 1) widen<std::uint16_t>();
    base_ = static_cast<std::uint64_t>(least_);
    const auto append = [&](auto& keys) {
      keys.reserve(expected_);
      expect(keys.size() + batched_);
      keys.insert(keys.end(), batch_.data(), batch_.data() + batched_);
    };
    std::visit(append, low_bits_);
    batched_ = 0;
  }

  const KeyOptions& options_;
  std::vector<IgnoredKey> ignored_;
  Key least_ = 1, greatest_ = 0;
  // The low bits of each key. With `base_`, the least of them, they give back the whole key.
  Offsets low_bits_;
  std::uint64_t base_ = 0, expected_ = 0;
  std::array<std::uint64_t, 1024> batch_{};
  std::uint32_t batched_ = 0;
};

}  // namespace contend::bench::keyfile
