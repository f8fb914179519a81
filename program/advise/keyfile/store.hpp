// Collects keys in the narrowest type that spans them, and checks each against the options.
#pragma once

#include <array>

#include "program/advise/keyfile/keys.hpp"

namespace contend::bench::keyfile {

using Key = __int128;  // holds any int64 and any uint64

// Each key's distance from the least, which keeps order and equality.
using Offsets = std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>,
                             std::vector<std::uint32_t>, std::vector<std::uint64_t>>;

class Store {
 public:
  explicit Store(const KeyOptions& options) : options_(options) {}

  // Refuses a count past the limit. Allocates nothing until keys arrive.
  void expect(std::uint64_t count);

  // Throws BadKeys with the cause alone: the caller knows the place.
  void add(Key key) {
    if (!spans(key)) admit(key);
    batch_[batched_++] = static_cast<std::uint64_t>(key);
    if (batched_ == batch_.size()) flush();
  }

  [[nodiscard]] bool spans(Key key) const { return key >= least_ && key <= greatest_; }
  [[nodiscard]] bool empty() const { return least_ > greatest_; }
  [[nodiscard]] Key least() const { return least_; }
  [[nodiscard]] Key greatest() const { return greatest_; }
  Offsets take();

 private:
  void admit(Key key);
  void flush();
  template <class Wide>
  void widen();

  const KeyOptions& options_;
  Key least_ = 1, greatest_ = 0;
  // The low bits of each key. With `base_`, the least of them, they give back the whole key.
  Offsets low_bits_;
  std::uint64_t base_ = 0;
  std::size_t expected_ = 0;
  std::array<std::uint64_t, 1024> batch_{};
  std::uint32_t batched_ = 0;
};

}  // namespace contend::bench::keyfile
