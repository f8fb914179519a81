// Finds the functions of a module that have atomic instructions, so that no other is traced.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace contend::trace {

struct Function {
  std::size_t symbol = 0;  // its index, by which nvdisasm knows it
  bool is_kernel = false;
  bool has_atomics = false;
  // Bulk reductions, asynchronous ones and those on surfaces, which the patches do not see.
  bool has_other_reductions = false;
  // Whether it can see what others write to global memory while it runs, and so may wait for them:
  // it has a volatile or atomic load, an atomic with a result, or a fence.
  bool may_wait = false;
  std::size_t hash = 0;  // of its code
};

// By name. Empty if `cubin` is no ELF file.
std::map<std::string, Function> functions_of(std::string_view cubin);

// The newest GPUs whose instructions this was checked against. Any kernel of a later one is traced.
constexpr int kNewestKnownMajor = 12;

}  // namespace contend::trace
