#include "harness/vulkan/heaps.hpp"

#include <fmt/format.h>

#include <array>

#include "harness/vulkan/session.hpp"

namespace contend::bench::vulkan {
namespace {

std::array<vk::DeviceSize, VK_MAX_MEMORY_HEAPS> held_bytes{};  // by this process

Skip too_little_memory(vk::DeviceSize bytes) {
  return Skip{fmt::format("needs another {} MiB of GPU memory, more than is free", bytes >> 20)};
}

// Some drivers never refuse an allocation. They move it to the host's memory, and a case would then
// measure the bus.
bool fits_in_heap(std::uint32_t heap, vk::DeviceSize size, vk::DeviceSize bytes) {
  const Physical& physical = session().physical;
  if (held_bytes.at(heap) + bytes > size / 10 * 9) return false;  // others need some too
  if (!physical.tells_budget) return true;
  using Budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT;
  const auto budget =
      physical.device.getMemoryProperties2<vk::PhysicalDeviceMemoryProperties2, Budget>()
          .get<Budget>();
  return budget.heapUsage[heap] + bytes <= budget.heapBudget[heap];
}

std::uint32_t memory_type(const vk::PhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                          vk::MemoryPropertyFlags kind) {
  // The host reads uncached memory very slowly, but not every device has cached memory.
  const bool on_host = bool(kind & vk::MemoryPropertyFlagBits::eHostVisible);
  for (const auto wanted :
       {on_host ? kind | vk::MemoryPropertyFlagBits::eHostCached : kind, kind}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
    }
  }
  throw Skip("the device has no memory of the kind that is needed");
}

}  // namespace

std::shared_ptr<Allocation> allocate(vk::DeviceSize bytes, vk::MemoryPropertyFlags kind) try {
  using Usage = vk::BufferUsageFlagBits;
  const vk::raii::Device& device = session().device;
  Allocation made;
  made.buffer = {device,
                 vk::BufferCreateInfo(
                     {}, bytes, Usage::eStorageBuffer | Usage::eTransferSrc | Usage::eTransferDst)};
  const vk::MemoryRequirements needs = made.buffer.getMemoryRequirements();
  const auto memory = session().physical.device.getMemoryProperties();
  const std::uint32_t type = memory_type(memory, needs.memoryTypeBits, kind);
  const std::uint32_t heap = memory.memoryTypes[type].heapIndex;
  if (!fits_in_heap(heap, memory.memoryHeaps[heap].size, needs.size))
    throw too_little_memory(bytes);
  made.memory = {device, vk::MemoryAllocateInfo(needs.size, type)};
  made.buffer.bindMemory(*made.memory, 0);
  held_bytes.at(heap) += needs.size;
  return {new Allocation(std::move(made)), [heap, size = needs.size](const Allocation* freed) {
            held_bytes.at(heap) -= size;
            delete freed;
          }};
} catch (const vk::OutOfDeviceMemoryError&) {
  throw too_little_memory(bytes);
}

}  // namespace contend::bench::vulkan
