// Stands in for libnvidia-ml.so.1. MOCK_PROCESSES and MOCK_THROTTLE_BITS set what it tells.
#include <cstdlib>

namespace {

unsigned setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? 0 : std::strtoul(value, nullptr, 0);
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*bus_id*/, void** card) {
  *card = card;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* /*card*/, unsigned* count, void* /*list*/) {
  constexpr int kInsufficientSize = 7;
  *count = setting("MOCK_PROCESSES");
  return *count == 0 ? 0 : kInsufficientSize;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*card*/, unsigned long long* bits) {
  *bits = setting("MOCK_THROTTLE_BITS");
  return 0;
}
}
