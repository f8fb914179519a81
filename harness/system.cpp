#include "harness/system.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <csignal>
#include <fstream>
#include <thread>

namespace contend::bench {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown CPU";
}

int usable_cpus() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::thread::hardware_concurrency());
}

const char* const kThisProgram = "/proc/self/exe";

int open_memory_file() { return memfd_create("contend", 0); }

void end_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

}  // namespace contend::bench
