// What `--device` stands for. Children ask the driver, so that this process never starts a GPU.
#pragma once

#include <string>
#include <vector>

#include "harness/json.hpp"

namespace contend::bench {

struct Device {
  [[nodiscard]] bool is_gpu() const { return facts.contains("gpu_name"); }
  [[nodiscard]] std::string no_gpu_reason() const {
    return facts.value("no_gpu_reason", "--device cpu was given");
  }
  // The value of --device that names it.
  [[nodiscard]] std::string argument() const { return prefix + std::to_string(index); }

  int index = 0;
  Json facts = Json::object();  // its part of a result file's context
  std::string bus_id{};
  std::string uuid{};
  std::string prefix{};  // "vulkan:", or empty for CUDA
};

// For "vulkan:N" it chooses that back end. Returns the index. Throws UsageError.
int use_backend_of(const std::string& device);

// Measures how fast it reads its memory. 0 if that could not be done. Throws if the device is lost.
double bytes_per_second(const Device& gpu);

// Where there is no CUDA GPU, "vulkan:N" for the best that Vulkan has in hardware. Else empty.
std::string vulkan_in_place_of(const Device& cuda);

// `asked` is an index, "vulkan:N", "all", "cpu", or empty for GPU 0 if there is one and else the
// CPU. Never empty: a GPU that was asked for and cannot be used is a UsageError.
std::vector<Device> choose_devices(const std::string& asked);

// `contend devices`: each device with the value of --device that names it, or why it cannot be
// used.
void print_devices(bool as_json);

}  // namespace contend::bench
