// Prints what the tracer finds in a cubin: each function's name and symbol, and its flags.
#include <fstream>
#include <iostream>
#include <sstream>

#include "profiler/cubin.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ostringstream cubin;
  cubin << std::ifstream(argv[1], std::ios::binary).rdbuf();
  for (const auto& [name, function] : contend::trace::functions_of(cubin.str())) {
    std::cout << name << ' ' << function.symbol << ' ' << function.is_kernel << ' '
              << function.has_atomics << ' ' << function.has_other_reductions << ' '
              << function.may_wait << '\n';
  }
}
