#include "harness/vulkan/physical.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "harness/digest.hpp"
#include "harness/system.hpp"

namespace contend::bench::vulkan {
namespace {

constexpr const char* kPortableDrivers = "VK_KHR_portability_enumeration";
constexpr const char* kPortableDevice = "VK_KHR_portability_subset";

bool lists(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(extensions,
                             [&](const auto& one) { return name == one.extensionName.data(); });
}

vk::raii::Context open_loader() try { return {}; } catch (const std::runtime_error&) {
  throw Skip("there is no Vulkan loader (libvulkan.so.1)");
}

vk::raii::Instance make_instance(const vk::raii::Context& context) try {
  const vk::ApplicationInfo application("contend", 1, nullptr, 0, VK_API_VERSION_1_2);
  vk::InstanceCreateInfo info({}, &application);
  // Without this the loader hides drivers that translate to another API, as on Apple's GPUs.
  if (lists(context.enumerateInstanceExtensionProperties(), kPortableDrivers)) {
    constexpr auto kEnumeratePortability = static_cast<vk::InstanceCreateFlagBits>(1);
    info.setFlags(kEnumeratePortability).setPEnabledExtensionNames(kPortableDrivers);
  }
  return {context, info};
} catch (const vk::SystemError& error) {
  throw Skip(fmt::format("no Vulkan driver could be started ({})", error.what()));
}

const vk::raii::PhysicalDevice& device_at(int index) {
  const auto& devices = driver().devices;
  if (index < std::ssize(devices)) return devices[index];
  throw Skip(fmt::format("Vulkan has {} device{}", devices.size(), devices.size() == 1 ? "" : "s"));
}

const char* type_name(vk::PhysicalDeviceType type) {
  if (type == vk::PhysicalDeviceType::eDiscreteGpu) return "discrete";
  if (type == vk::PhysicalDeviceType::eIntegratedGpu) return "integrated";
  if (type == vk::PhysicalDeviceType::eVirtualGpu) return "virtual";
  return type == vk::PhysicalDeviceType::eCpu ? "software" : "other";
}

template <class Properties>
Properties ask(const vk::raii::PhysicalDevice& device) {
  return device.getProperties2<vk::PhysicalDeviceProperties2, Properties>()
      .template get<Properties>();
}

template <class Features>
Features supported(const vk::raii::PhysicalDevice& device) {
  return device.getFeatures2<vk::PhysicalDeviceFeatures2, Features>().template get<Features>();
}

// Core Vulkan does not tell. Zero if no vendor's extension does either.
int count_units(const vk::raii::PhysicalDevice& device) {
  const auto extensions = device.enumerateDeviceExtensionProperties();
  if (lists(extensions, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME))
    return static_cast<int>(
        ask<vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV>(device).shaderSMCount);
  if (!lists(extensions, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) return 0;
  return static_cast<int>(
      ask<vk::PhysicalDeviceShaderCoreProperties2AMD>(device).activeComputeUnitCount);
}

int largest_subgroup(const vk::raii::PhysicalDevice& device) {
  if (!lists(device.enumerateDeviceExtensionProperties(),
             VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME))
    return static_cast<int>(ask<vk::PhysicalDeviceSubgroupProperties>(device).subgroupSize);
  return static_cast<int>(
      ask<vk::PhysicalDeviceSubgroupSizeControlPropertiesEXT>(device).maxSubgroupSize);
}

using FloatAtomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT;

FloatAtomics float_atomics(const vk::raii::PhysicalDevice& device) {
  const bool has_some =
      lists(device.enumerateDeviceExtensionProperties(), VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
  return has_some ? supported<FloatAtomics>(device) : FloatAtomics{};
}

std::set<std::string> shared_adds(const vk::raii::PhysicalDevice& device) {
  std::set<std::string> types{"u32"};
  if (supported<vk::PhysicalDeviceVulkan12Features>(device).shaderSharedInt64Atomics != 0)
    types.insert("u64");
  if (float_atomics(device).shaderSharedFloat32AtomicAdd != 0) types.insert("f32");
  if (float_atomics(device).shaderSharedFloat64AtomicAdd != 0) types.insert("f64");
  return types;
}

// With the model on, a shader that does not use it needs the second for its atomics.
bool has_memory_model(const vk::PhysicalDeviceVulkan12Features& features) {
  return features.vulkanMemoryModel != 0 && features.vulkanMemoryModelDeviceScope != 0;
}

std::map<std::uint32_t, std::string> lacking_capabilities(const vk::raii::PhysicalDevice& device) {
  std::map<std::uint32_t, std::string> lacking;
  const auto need = [&](std::uint32_t capability, bool has, const char* what) {
    if (!has) lacking[capability] = what;
  };
  using Subgroup = vk::SubgroupFeatureFlagBits;
  const auto operations = ask<vk::PhysicalDeviceSubgroupProperties>(device).supportedOperations;
  const auto features = supported<vk::PhysicalDeviceVulkan12Features>(device);
  const FloatAtomics floats = float_atomics(device);
  need(10, device.getFeatures().shaderFloat64 != 0, "64-bit floats");
  need(11, device.getFeatures().shaderInt64 != 0, "64-bit integers");
  need(12, features.shaderBufferInt64Atomics != 0, "64-bit atomics");
  need(62, bool(operations & Subgroup::eVote), "subgroup votes");
  need(63, bool(operations & Subgroup::eArithmetic), "subgroup arithmetic");
  need(64, bool(operations & Subgroup::eBallot), "subgroup ballots");
  need(65, bool(operations & Subgroup::eShuffle), "subgroup shuffles");
  need(5345, has_memory_model(features), "the Vulkan memory model");
  need(6033, floats.shaderBufferFloat32AtomicAdd != 0, "atomic adds of 32-bit floats");
  need(6034, floats.shaderBufferFloat64AtomicAdd != 0, "atomic adds of 64-bit floats");
  return lacking;
}

std::uint64_t largest_heap(const vk::raii::PhysicalDevice& device) {
  const auto memory = device.getMemoryProperties();
  std::uint64_t bytes = 0;
  for (std::uint32_t i = 0; i < memory.memoryHeapCount; ++i) {
    if (memory.memoryHeaps[i].flags & vk::MemoryHeapFlagBits::eDeviceLocal)
      bytes = std::max<std::uint64_t>(bytes, memory.memoryHeaps[i].size);
  }
  return bytes;
}

}  // namespace

Driver::Driver() : context(open_loader()), instance(make_instance(context)) {
  try {
    devices = instance.enumeratePhysicalDevices();
  } catch (const vk::SystemError& error) {
    throw Skip(fmt::format("no Vulkan driver found a device ({})", error.what()));
  }
}

// Never destroyed: a driver may have shut itself down by the time that statics are.
const Driver& driver() {
  static const auto* const one = new Driver;
  return *one;
}

Physical::Physical(int index) : device(device_at(index)), properties(device.getProperties()) {
  const std::string name = properties.deviceName.data();
  if (properties.apiVersion < VK_API_VERSION_1_2) throw Skip(name + " is older than Vulkan 1.2");
  const auto queues = device.getQueueFamilyProperties();
  const auto queue = std::ranges::find_if(queues, [](const auto& one) {
    return (one.queueFlags & vk::QueueFlagBits::eCompute) && one.timestampValidBits > 0;
  });
  if (queue == queues.end()) throw Skip(name + " has no compute queue with timestamps");
  queue_family = queue - queues.begin();
  timestamp_bits = queue->timestampValidBits;
  tells_budget =
      lists(device.enumerateDeviceExtensionProperties(), VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  lacking = lacking_capabilities(device);

  constexpr int kGuessedUnits = 32;
  const auto& limits = properties.limits;
  const bool software = properties.deviceType == vk::PhysicalDeviceType::eCpu;
  const int units = count_units(device);
  gpu = {
      .units = units > 0 ? units : (software ? usable_cpus() : kGuessedUnits),
      .subgroup_size = largest_subgroup(device),
      .most_threads = static_cast<int>(std::min(
          {1024U, limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]})),
      .shared_bytes = limits.maxComputeSharedMemorySize,
      .software = software,
      .has_memory_model = has_memory_model(supported<vk::PhysicalDeviceVulkan12Features>(device)),
      .adds_doubles = float_atomics(device).shaderBufferFloat64AtomicAdd != 0,
      .shared_adds = shared_adds(device)};

  const auto identity = ask<vk::PhysicalDeviceIDProperties>(device).deviceUUID;
  uuid = digest({reinterpret_cast<const char*>(identity.data()), identity.size()});
  const auto maker = ask<vk::PhysicalDeviceDriverProperties>(device);
  const std::string driver_name =
      fmt::format("{} {}", maker.driverName.data(), maker.driverInfo.data());
  facts = {{"gpu_name", software ? name + " (software)" : name},
           {"device_index", index},
           {"device_type", type_name(properties.deviceType)},
           {"memory_bytes", largest_heap(device)},
           {"driver", driver_name.substr(0, driver_name.find_last_not_of(' ') + 1)},
           {"vulkan_version", fmt::format("{}.{}", VK_API_VERSION_MAJOR(properties.apiVersion),
                                          VK_API_VERSION_MINOR(properties.apiVersion))},
           {"subgroup_size", ask<vk::PhysicalDeviceSubgroupProperties>(device).subgroupSize}};
  if (units > 0) facts["sm_count"] = units;
}

vk::raii::Device Physical::open() const {
  const auto has = supported<vk::PhysicalDeviceVulkan12Features>(device);
  vk::PhysicalDeviceVulkan12Features features;
  features.setVulkanMemoryModel(has_memory_model(has));
  features.setVulkanMemoryModelDeviceScope(has_memory_model(has));
  features.shaderBufferInt64Atomics = has.shaderBufferInt64Atomics;
  features.shaderSharedInt64Atomics = has.shaderSharedInt64Atomics;
  vk::PhysicalDeviceFeatures basic;
  basic.shaderFloat64 = device.getFeatures().shaderFloat64;
  basic.shaderInt64 = device.getFeatures().shaderInt64;

  std::vector<const char*> extensions;
  FloatAtomics floats = float_atomics(device);
  if (floats != FloatAtomics{}) {
    features.pNext = &floats;
    extensions.push_back(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
  }
  if (tells_budget) extensions.push_back(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  if (lists(device.enumerateDeviceExtensionProperties(), kPortableDevice))
    extensions.push_back(kPortableDevice);
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, queue_family, 1, &priority);
  return {device, vk::DeviceCreateInfo({}, queue, {}, extensions, &basic).setPNext(&features)};
}

}  // namespace contend::bench::vulkan
