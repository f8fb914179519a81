#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace contend::trace {

// A kernel's name as it is in the source. --kernel is matched against this.
inline std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;  // or a kernel named f would be "float"
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

}  // namespace contend::trace
