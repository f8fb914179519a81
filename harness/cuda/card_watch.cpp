#include "harness/cuda/card_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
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

// NVML's nvmlProcessInfo_t and nvmlProcessUtilizationSample_t.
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

// Less than this is a desktop that redraws a terminal or a clock.
constexpr unsigned kBusyPercent = 10;

unsigned long long microseconds_now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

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
    looked_ = microseconds_now();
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
  // Negative if the driver does not report them. A desktop always has graphics processes, so those
  // count only if they have been busy.
  int count_processes() {
    const auto computing = list<Process>("nvmlDeviceGetComputeRunningProcesses_v3");
    if (!computing) return -1;
    auto drawing = list<Process>("nvmlDeviceGetGraphicsRunningProcesses_v3");
    if (drawing && !drawing->empty()) {
      const auto uses = list<Use>("nvmlDeviceGetProcessUtilization", looked_);
      std::erase_if(*drawing, [&](const Process& process) {
        const auto is_busy = [&](const Use& use) {
          return use.pid == process.pid && use.sm_percent >= kBusyPercent;
        };
        return std::ranges::count(*computing, process.pid, &Process::pid) > 0 ||
               (uses && std::ranges::none_of(*uses, is_busy));
      });
    }
    return static_cast<int>(computing->size() + (drawing ? drawing->size() : 0));
  }

  // Empty if the driver does not report it. NVML's two kinds of list take their arguments in
  // different orders.
  template <class Entry, class... Since>
  std::optional<std::vector<Entry>> list(const char* function, Since... since) {
    constexpr int kNotFound = 6;
    constexpr int kInsufficientSize = 7;
    std::vector<Entry> entries(1024);
    unsigned count = entries.size();
    const int status = sizeof...(since) == 0
                           ? nvml_.ask_card(function, &count, entries.data())
                           : nvml_.ask_card(function, entries.data(), &count, since...);
    if (status != 0 && status != kNotFound && status != kInsufficientSize) return std::nullopt;
    entries.resize(status == kNotFound ? 0 : count);
    return entries;
  }

  Nvml nvml_;
  unsigned long long looked_ = microseconds_now() - 1'000'000;  // the last look
};

}  // namespace

std::unique_ptr<Watch> watch_card(const std::string& bus_id) {
  return std::make_unique<CardWatch>(bus_id);
}

}  // namespace contend::bench
