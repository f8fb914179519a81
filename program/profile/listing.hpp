// What nvdisasm's text says about a function's atomic instructions.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace contend::bench::profiler {

enum class Combine { add, min_max, exchange, other };

struct Instruction {
  [[nodiscard]] bool may_retry() const { return retry_loop || may_spin; }

  std::string opcode = "unknown";
  std::string file{};  // of the user's call; empty without line information
  int line = 0;
  Combine combine = Combine::other;  // for a retry loop, what the loop computes
  bool floats = false;
  bool packed = false;  // it adds a vector, or floats of 16 bits
  bool returns = false;
  bool compares = false;
  // A compare-and-swap that tries again with the value that it found.
  bool retry_loop = false;
  // A compare-and-swap or an exchange in any other loop.
  bool may_spin = false;

  // What a fix must keep. For a retry loop, these describe the whole loop.
  bool only_combines = true;  // false if it may do more than `combine`
  bool result_is_used = false;
  bool keeps_greatest = false;  // for Combine::min_max
  bool system_scope = false;
};

// By their offsets. `listing` is what `nvdisasm -c -gi` prints for one function.
std::map<std::uint64_t, Instruction> atomics_in(std::string_view listing);

}  // namespace contend::bench::profiler
