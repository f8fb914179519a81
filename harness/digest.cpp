#include "harness/digest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace contend::bench {

std::string digest(std::string_view bytes) {
  std::uint64_t state = bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(state)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof(word), bytes.size() - at));
    state = (state ^ word) * 0x9E3779B97F4A7C15ULL;
    state ^= state >> 32;
  }
  return fmt::format("{:016x}", state * 0xBF58476D1CE4E5B9ULL);
}

}  // namespace contend::bench
