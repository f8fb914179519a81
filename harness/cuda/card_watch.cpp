#include "harness/cuda/card_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>
#include <utility>

#include "harness/cuda/nvml.hpp"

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

class CardWatch : public Watch {
 public:
  explicit CardWatch(const std::string& bus_id) : nvml_(bus_id) {}

  std::vector<std::string> look_while_idle(Json& context) override {
    std::vector<std::string> warnings = look_for_throttling(context);
    const int before = context.value("other_processes", 0);
    int count = count_processes();
    if (count > before) {
      // The driver may still list the worker that has just ended.
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
      count = count_processes();
    }
    if (count >= before) context["other_processes"] = count;
    if (count > before) {
      warnings.push_back(
          fmt::format("Warning: {} other process{} using this GPU, so times may be wrong.", count,
                      count == 1 ? " is" : "es are"));
    }
    return warnings;
  }

  std::vector<std::string> look_for_throttling(Json& context) override {
    unsigned long long bits = 0;
    // The second is its name in older drivers.
    if (nvml_.ask_card("nvmlDeviceGetCurrentClocksEventReasons", &bits) == Nvml::kAbsent)
      nvml_.ask_card("nvmlDeviceGetCurrentClocksThrottleReasons", &bits);
    std::vector<std::string> warnings;
    for (const auto& [bit, reason] : kThrottleReasons) {
      if ((bits & bit) == 0) continue;
      Json& known = context["throttle_reasons"];
      if (std::find(known.begin(), known.end(), reason) != known.end()) continue;
      known.push_back(reason);
      warnings.push_back(fmt::format("Warning: this GPU is throttled: {}.", reason));
    }
    return warnings;
  }

 private:
  // Negative if the driver does not report it.
  int count_processes() {
    // Given no room for the list, it says so and gives the length.
    constexpr int kInsufficientSize = 7;
    unsigned count = 0;
    const int status = nvml_.ask_card("nvmlDeviceGetComputeRunningProcesses_v3", &count,
                                      static_cast<void*>(nullptr));
    return status == 0 || status == kInsufficientSize ? static_cast<int>(count) : -1;
  }

  Nvml nvml_;
};

}  // namespace

std::unique_ptr<Watch> watch_card(const std::string& bus_id) {
  return std::make_unique<CardWatch>(bus_id);
}

}  // namespace contend::bench
