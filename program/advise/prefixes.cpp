#include "program/advise/prefixes.hpp"

#include <cmath>
#include <vector>

namespace contend::bench {
namespace {

class Counters {
 public:
  std::uint32_t& operator[](std::uint32_t key) {
    return counts_[(key ^ (key >> kBits) * 0x9E3779B1U) % counts_.size()];
  }

 private:
  static constexpr int kBits = 22;
  std::vector<std::uint32_t> counts_ = std::vector<std::uint32_t>(1 << kBits);
};

}  // namespace

std::int64_t prefix_with_hits(const KeyFile& file, std::int64_t most) {
  const Profile& profile = file.profile;
  if (std::llround(profile.hottest_share * static_cast<double>(profile.count)) <= most)
    return profile.count;
  return std::visit(
      [&](const auto& keys) {
        Counters counts;
        std::int64_t length = 0;
        while (length < std::ssize(keys) && ++counts[keys[length]] <= most) ++length;
        return length;
      },
      file.keys);
}

std::int64_t prefix_with_rivals(const KeyFile& file, std::int64_t most) {
  constexpr std::int64_t kResidentThreads = 1 << 18;
  return std::visit(
      [&](const auto& keys) {
        Counters counts;
        std::int64_t pairs = 0;
        std::int64_t length = 0;
        for (; length < std::ssize(keys); ++length) {
          if (length >= kResidentThreads) --counts[keys[length - kResidentThreads]];
          pairs += 2 * std::int64_t{counts[keys[length]]++};
          if (pairs > most) break;
        }
        return length;
      },
      file.keys);
}

}  // namespace contend::bench
