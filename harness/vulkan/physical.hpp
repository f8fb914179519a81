// What a Vulkan device is and can do. Only the back end's own files include this.
#pragma once

#include <map>
#include <string>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

#include "harness/json.hpp"
#include "harness/vulkan/gpu.hpp"

namespace contend::bench::vulkan {

// The loader, and the devices that it finds. Throws Skip, with the reason, if there is none.
struct Driver {
  Driver();

  vk::raii::Context context;
  vk::raii::Instance instance;
  std::vector<vk::raii::PhysicalDevice> devices;
};

const Driver& driver();

struct Physical {
  // Throws Skip, with the reason, if there is no such device or it cannot be used.
  explicit Physical(int index);

  // With every optional feature that a shader may use.
  [[nodiscard]] vk::raii::Device open() const;

  const vk::raii::PhysicalDevice& device;
  vk::PhysicalDeviceProperties properties;
  std::uint32_t queue_family = 0;
  std::uint32_t timestamp_bits = 0;
  bool tells_budget = false;  // how much of each heap this process may use
  Gpu gpu{};
  Json facts;  // for a result file's context
  std::string uuid;
  // By SPIR-V's number for a capability that the device lacks, what to call it.
  std::map<std::uint32_t, std::string> lacking;
};

}  // namespace contend::bench::vulkan
