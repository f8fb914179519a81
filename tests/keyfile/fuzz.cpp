// The libFuzzer target. The first byte picks the options, and the rest is the file.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "memory.hpp"

namespace contend::bench {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

KeyOptions options_of(std::uint8_t byte) {
  constexpr std::array kColumns{"", "1", "2", "key"};
  constexpr std::array kDtypes{"u8", ">i2", "u32", "i64", "f16", "f32", ">f8", "bool"};
  KeyOptions options;
  options.renumber = (byte & 1) != 0;
  options.need_bins = (byte & 2) != 0;
  if ((byte & 4) != 0) options.bins = 1000;
  if ((byte & 8) != 0 && (byte & 16) != 0) {
    options.dtype = kDtypes[byte >> 5];
  } else {
    options.column = kColumns[byte >> 6];
  }
  return options;
}

std::optional<Keys> read_checked(const std::string& bytes, const KeyOptions& options,
                                 Delivery how) {
  try {
    const KeyFile file = read_bytes(bytes, options, how);
    const Profile& profile = file.profile;
    const Keys keys = keys_of(file);
    require(profile.distinct >= 1 && profile.distinct <= profile.count);
    require(profile.warp_collisions <= profile.block_collisions && profile.entropy_bits >= 0);
    require(std::ssize(keys) == profile.count || (keys.empty() && !options.need_bins));
    require(std::all_of(keys.begin(), keys.end(), [&](auto key) { return key < file.bins; }));
    return keys;
  } catch (const BadKeys&) {
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string bytes(data + 1, data + size);
  const KeyOptions options = options_of(data[0]);
  const auto keys = read_checked(bytes, options, {16, true});
  // The seams between chunks change nothing, where both reads judge the layout from the same rows.
  if (bytes.size() < 128) require(keys == read_checked(bytes, options, {128, false}));
  return 0;
}

}  // namespace contend::bench
