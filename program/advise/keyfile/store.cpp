#include "program/advise/keyfile/store.hpp"

#include <algorithm>

#include "program/advise/keyfile/refuse.hpp"

namespace contend::bench::keyfile {
namespace {

void check_count(std::uint64_t count) {
  if (count > kMostKeys) refuse("more keys than the limit of {} (2^30)", kMostKeys);
}

}  // namespace

void Store::expect(std::uint64_t count) {
  check_count(count);
  expected_ = count;
}

void Store::admit(Key key) {
  if (!options_.renumber) {
    if (options_.bins && key >= *options_.bins) {
      refuse("the key {} is not below --bins {}", key, *options_.bins);
    }
    if (options_.need_bins && (key < 0 || key >= kMostBins)) {
      refuse("the key {} is {}; --renumber maps the keys to dense ones and keeps their order", key,
             key < 0 ? "negative" : "past the limit of 2^28 bins");
    }
  }
  if (empty()) least_ = greatest_ = key;
  least_ = std::min(least_, key);
  greatest_ = std::max(greatest_, key);
  if (greatest_ - least_ > UINT64_MAX) {
    refuse("no 64-bit type holds both {} and {}", least_, greatest_);
  }
}

template <class Wide>
void Store::widen() {
  std::vector<Wide> wide;
  std::visit(
      [&]<class T>(const std::vector<T>& narrow) {
        wide.reserve(std::max(expected_, narrow.capacity()));
        for (const T bits : narrow) wide.push_back(base_ + static_cast<T>(bits - base_));
      },
      low_bits_);
  low_bits_ = std::move(wide);
}

void Store::flush() {
  const Key span = greatest_ - least_;
  if (span > UINT32_MAX && low_bits_.index() < 3) widen<std::uint64_t>();
  if (span > UINT16_MAX && low_bits_.index() < 2) widen<std::uint32_t>();
  if (span > UINT8_MAX && low_bits_.index() < 1) widen<std::uint16_t>();
  base_ = static_cast<std::uint64_t>(least_);
  std::visit(
      [&](auto& keys) {
        check_count(keys.size() + batched_);
        keys.reserve(expected_);
        keys.insert(keys.end(), batch_.data(), batch_.data() + batched_);
      },
      low_bits_);
  batched_ = 0;
}

Offsets Store::take() {
  flush();
  std::visit(
      [base = base_](auto& keys) {
        if (base == 0) return;
        for (auto& key : keys) key -= base;
      },
      low_bits_);
  return std::move(low_bits_);
}

}  // namespace contend::bench::keyfile
