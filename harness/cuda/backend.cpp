// NVIDIA's GPUs, through the CUDA runtime.
#include "harness/backend.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cuda/std/version>

#include "harness/cuda/card_watch.hpp"
#include "harness/cuda/device_array.hpp"
#include "harness/cuda/no_gpu.hpp"
#include "harness/cuda/nvml.hpp"
#include "harness/digest.hpp"

namespace contend::bench {
namespace {

void add_nvml_facts(const std::string& bus_id, Json& facts) {
  Nvml nvml(bus_id);
  std::array<char, 96> text{};
  if (nvml.call("nvmlSystemGetDriverVersion", text.data(), unsigned{text.size()}) == 0) {
    facts["driver"] = text.data();
  }
  unsigned milliwatts = 0;
  if (nvml.ask_card("nvmlDeviceGetEnforcedPowerLimit", &milliwatts) == 0) {
    facts["power_limit_w"] = milliwatts / 1000;
  }
  unsigned mig = 0;
  unsigned mig_after_reset = 0;
  if (nvml.ask_card("nvmlDeviceGetMigMode", &mig, &mig_after_reset) == 0 && mig != 0)
    facts["mig"] = true;
}

Json probe_device(int device) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) count = 0;
  if (const std::string reason = why_no_gpu(device); !reason.empty()) {
    return {{"facts", {{"no_gpu_reason", reason}}}, {"device_count", count}};
  }
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device));
  int clock_khz = 0;
  check(cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, device));
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  Json facts = {
      {"gpu_name", properties.name},
      {"device_index", device},
      {"compute_capability", fmt::format("{}.{}", properties.major, properties.minor)},
      {"sm_count", properties.multiProcessorCount},
      {"memory_bytes", properties.totalGlobalMem},
      {"l2_bytes", properties.l2CacheSize},
      {"peak_sm_clock_mhz", clock_khz / 1000},
      {"ecc", properties.ECCEnabled != 0},
      {"driver", "for CUDA " + dotted_cuda_version(driver)},
  };
  if (std::string_view(properties.name).find("MIG") != std::string_view::npos) facts["mig"] = true;
  std::array<char, 32> bus_id{};
  check(cudaDeviceGetPCIBusId(bus_id.data(), bus_id.size(), device));
  add_nvml_facts(bus_id.data(), facts);
  return {{"facts", facts},
          {"device_count", count},
          {"bus_id", bus_id.data()},
          {"uuid", digest({properties.uuid.bytes, sizeof(properties.uuid.bytes)})}};
}

class CudaBackend : public Backend {
 public:
  CudaBackend() : Backend("cuda", Processor::gpu) {}

  Json probe(int device) override { return probe_device(device); }

  Json build_facts() override {
    return {{"toolkit", CONTEND_TOOLKIT},
            {"cccl_version",
             fmt::format("{}.{}.{}", CCCL_MAJOR_VERSION, CCCL_MINOR_VERSION, CCCL_PATCH_VERSION)}};
  }

  std::unique_ptr<Watch> watch(const std::string& bus_id) override { return watch_card(bus_id); }

  void use(int device, unsigned round) override {
    use_device(device);
    MovableMemory::seed(round);
  }

  Stopwatch& stopwatch() override { return gpu_stopwatch(); }

  void begin_case() override { take_peak_bytes(); }

  Launch guarded(Launch launch, Workload& workload) override {
    return with_guards(std::move(launch), workload);
  }

  std::map<std::string, double> counters(const Family& family, const Workload& workload,
                                         const Measurement& result) override {
    std::map<std::string, double> counters{{"sm_clock_mhz", std::round(result.sm_clock_mhz)},
                                           {"grid_size", result.shape.grid},
                                           {"block_size", result.shape.block},
                                           {"gpu_bytes", take_peak_bytes()}};
    if (family.unit == "Gop/s") {
      const double sm_clocks = result.seconds * result.sm_clock_mhz * 1e6 * gpu().sm_count;
      counters["per_sm_per_clock"] = static_cast<double>(workload.items) / sm_clocks;
    }
    return counters;
  }
} cuda_backend;

}  // namespace
}  // namespace contend::bench
