// How often neighbouring keys, and so neighbouring threads, meet on one address.
#include <algorithm>
#include <array>
#include <random>
#include <span>

#include "program/advise/keyfile/analysis.hpp"
#include "program/advise/keyfile/tally.hpp"

namespace contend::bench::keyfile {
namespace {

constexpr std::size_t kWarp = 32, kBlock = 1024;
// Bounds the time. The standard error of a share is then under 0.008.
constexpr std::size_t kMostBlocks = 4096;

struct Collisions {
  double keys = 0, warps = 0, warp_repeats = 0, block_repeats = 0, depths = 0;

  template <class T>
  void add(std::span<const T> block) {
    Tally tally(kBlock);
    for (std::size_t start = 0; start < block.size(); start += kWarp) {
      std::array<std::uint8_t, kBlock> hits{};
      int repeats = 0, depth = 0;
      for (const T key : block.subspan(start, std::min(kWarp, block.size() - start))) {
        const int on_address = ++hits[tally.add(key)];
        repeats += on_address > 1 ? 1 : 0;
        depth = std::max(depth, on_address);
      }
      warps += 1;
      warp_repeats += repeats;
      depths += depth;
    }
    keys += static_cast<double>(block.size());
    block_repeats += static_cast<double>(block.size() - tally.keys().size());
  }
};

template <class T>
void profile_keys(std::span<const T> keys, Profile& profile) {
  std::uint32_t runs = 1;
  for (std::size_t at = 1; at < keys.size(); ++at) runs += keys[at] != keys[at - 1] ? 1 : 0;

  const std::size_t blocks = (keys.size() + kBlock - 1) / kBlock;
  const std::size_t stretches = std::min(blocks, kMostBlocks);
  // A random block of each stretch: a fixed stride could keep to one column of an image.
  std::minstd_rand random;
  Collisions sum;
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    const std::size_t first = stretch * blocks / stretches;
    const std::size_t length = (stretch + 1) * blocks / stretches - first;
    const std::size_t start = (first + random() % length) * kBlock;
    sum.add(keys.subspan(start, std::min(kBlock, keys.size() - start)));
  }
  profile.count = std::ssize(keys);
  profile.mean_run_length = static_cast<double>(keys.size()) / runs;
  profile.warp_collisions = sum.warp_repeats / sum.keys;
  profile.block_collisions = sum.block_repeats / sum.keys;
  profile.warp_depth = sum.depths / sum.warps;
  profile.collisions_sampled = stretches < blocks;
}

}  // namespace

void profile_order(const Offsets& keys, Profile& profile) {
  std::visit([&](const auto& typed) { profile_keys(std::span(typed), profile); }, keys);
}

}  // namespace contend::bench::keyfile
