// Counts keys in a hash table that is meant to stay in the cache.
#pragma once

#include <cstdint>
#include <vector>

namespace contend::bench::keyfile {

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

}  // namespace contend::bench::keyfile
