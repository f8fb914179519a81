// Spreads a table in shared memory over the banks.
#pragma once

#include <cstdint>

namespace contend::detail {

constexpr unsigned kBanks = 32;

// Where word `index` of a table lies. Without this, keys that are all multiples of 32 would meet in
// one bank. Each group of 32 words is permuted within itself, so neighbours still never conflict.
__device__ inline unsigned spread_over_banks(unsigned index) {
  return index ^ (index / kBanks * 0x9E3779B1U >> 27);
}

// The words that such a table needs.
__host__ __device__ constexpr std::int64_t whole_bank_rows(std::int64_t words) {
  return (words + kBanks - 1) / kBanks * kBanks;
}

}  // namespace contend::detail
