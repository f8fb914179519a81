// Stands in for libnvidia-ml.so.1. These variables set what it tells:
//   MOCK_PROCESSES, MOCK_GRAPHICS   how many compute and graphics processes there are
//   MOCK_GRAPHICS_PERCENT           how busy the first graphics process is; unset if it cannot tell
//   MOCK_THROTTLE_BITS
#include <cstdlib>

namespace {

unsigned setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? 0 : std::strtoul(value, nullptr, 0);
}

// NVML's layouts. They are not shared with card_watch.cpp, so that a mistake there fails a test.
struct Process {
  unsigned pid;
  unsigned long long memory_bytes;
  unsigned gpu_instance, compute_instance;
};

struct Use {
  unsigned pid;
  unsigned long long time;
  unsigned sm_percent, memory_percent, encoder_percent, decoder_percent;
};

// The first process of each kind is the same one.
int list_processes(const char* variable, unsigned other_pids, unsigned* count, Process* list) {
  *count = setting(variable);
  for (unsigned i = 0; i < *count; ++i) list[i].pid = i == 0 ? 1 : other_pids + i;
  return 0;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*bus_id*/, void** card) {
  *card = card;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* /*card*/, unsigned* count, Process* list) {
  return list_processes("MOCK_PROCESSES", 100, count, list);
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(void* /*card*/, unsigned* count, Process* list) {
  return list_processes("MOCK_GRAPHICS", 200, count, list);
}

int nvmlDeviceGetProcessUtilization(void* /*card*/, Use* list, unsigned* count,
                                    unsigned long long /*since*/) {
  constexpr int kNotSupported = 3;
  constexpr int kNotFound = 6;
  if (std::getenv("MOCK_GRAPHICS_PERCENT") == nullptr) return kNotSupported;
  if (setting("MOCK_GRAPHICS_PERCENT") == 0) return kNotFound;
  *count = 1;
  list[0].pid = 1;
  list[0].sm_percent = setting("MOCK_GRAPHICS_PERCENT");
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*card*/, unsigned long long* bits) {
  *bits = setting("MOCK_THROTTLE_BITS");
  return 0;
}
}
