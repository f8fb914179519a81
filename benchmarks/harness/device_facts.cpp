#include "harness/device_facts.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>

#include "harness/gpu.hpp"
#include "harness/no_gpu.hpp"

namespace contend::bench {
namespace {

// NVML comes with the driver, so it is loaded at run time and its facts are optional.
class Nvml {
 public:
  Nvml() : library_(dlopen("libnvidia-ml.so.1", RTLD_NOW)), ready_(call("nvmlInit_v2")) {}
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml() {
    if (ready_) call("nvmlShutdown");
  }

  // False if the library or the function is missing, or the call fails.
  template <class... Args>
  bool call(const char* name, Args... args) {
    void* function = library_ == nullptr ? nullptr : dlsym(library_, name);
    return function != nullptr && reinterpret_cast<int (*)(Args...)>(function)(args...) == 0;
  }

 private:
  void* library_;
  bool ready_;
};

void add_nvml_facts(int device, Json& facts) {
  Nvml nvml;
  std::array<char, 96> text{};
  if (nvml.call("nvmlSystemGetDriverVersion", text.data(), unsigned{text.size()})) {
    facts["driver"] = text.data();
  }
  // By bus id, because NVML numbers the cards without regard to CUDA_VISIBLE_DEVICES.
  check(cudaDeviceGetPCIBusId(text.data(), text.size(), device));
  void* card = nullptr;
  unsigned milliwatts = 0;
  if (nvml.call("nvmlDeviceGetHandleByPciBusId_v2", text.data(), &card) &&
      nvml.call("nvmlDeviceGetEnforcedPowerLimit", card, &milliwatts)) {
    facts["power_limit_w"] = milliwatts / 1000;
  }
}

}  // namespace

Json device_facts(int device) {
  if (const std::string reason = why_no_gpu(device); !reason.empty()) {
    return {{"no_gpu_reason", reason}};
  }
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device));
  int clock_khz = 0;
  check(cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, device));
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  Json facts = {
      {"gpu_name", properties.name},
      {"compute_capability", fmt::format("{}.{}", properties.major, properties.minor)},
      {"sm_count", properties.multiProcessorCount},
      {"memory_bytes", properties.totalGlobalMem},
      {"l2_bytes", properties.l2CacheSize},
      {"peak_sm_clock_mhz", clock_khz / 1000},
      {"ecc", properties.ECCEnabled != 0},
      {"driver", "for CUDA " + dotted_cuda_version(driver)},
  };
  add_nvml_facts(device, facts);
  return facts;
}

}  // namespace contend::bench
