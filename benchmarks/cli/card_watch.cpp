#include "cli/card_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>
#include <utility>

namespace contend::bench {
namespace {

// NVML's bits. An idle card and a clock that its owner chose are no disturbance.
constexpr std::array<std::pair<unsigned long long, const char*>, 5> kThrottleReasons{{
    {0x04, "power cap"},
    {0x08, "hardware slowdown"},
    {0x20, "software thermal slowdown"},
    {0x40, "hardware thermal slowdown"},
    {0x80, "power brake"},
}};

}  // namespace

CardWatch::CardWatch(const std::string& bus_id, const Json& context) : nvml_(bus_id) {
  for (const char* field : {"other_processes", "throttle_reasons"}) {
    if (context.contains(field)) seen_[field] = context[field];
  }
}

int CardWatch::count_processes() {
  // Given no room for the list, it says so and gives the length.
  constexpr int kInsufficientSize = 7;
  unsigned count = 0;
  const int status = nvml_.ask_card("nvmlDeviceGetComputeRunningProcesses_v3", &count,
                                    static_cast<void*>(nullptr));
  return status == 0 || status == kInsufficientSize ? static_cast<int>(count) : -1;
}

std::vector<std::string> CardWatch::look_while_idle() {
  std::vector<std::string> warnings = look_for_throttling();
  const int before = seen_.value("other_processes", 0);
  int count = count_processes();
  if (count > before) {
    // The driver may still list the worker that has just ended.
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    count = count_processes();
  }
  if (count >= before) seen_["other_processes"] = count;
  if (count > before) {
    warnings.push_back(
        fmt::format("Warning: {} other process{} using this GPU, so times may be wrong.", count,
                    count == 1 ? " is" : "es are"));
  }
  return warnings;
}

std::vector<std::string> CardWatch::look_for_throttling() {
  unsigned long long bits = 0;
  if (nvml_.ask_card("nvmlDeviceGetCurrentClocksEventReasons", &bits) == Nvml::kAbsent) {
    nvml_.ask_card("nvmlDeviceGetCurrentClocksThrottleReasons",
                   &bits);  // its name in older drivers
  }
  std::vector<std::string> warnings;
  for (const auto& [bit, reason] : kThrottleReasons) {
    if ((bits & bit) == 0) continue;
    Json& known = seen_["throttle_reasons"];
    if (std::find(known.begin(), known.end(), reason) != known.end()) continue;
    known.push_back(reason);
    warnings.push_back(fmt::format("Warning: this GPU is throttled: {}.", reason));
  }
  return warnings;
}

}  // namespace contend::bench
