// Buffers in the device's memory. Only the back end's own files include this.
#pragma once

#include <memory>
#include <vulkan/vulkan_raii.hpp>

namespace contend::bench::vulkan {

struct Allocation {
  vk::raii::DeviceMemory memory{nullptr};
  vk::raii::Buffer buffer{nullptr};
  vk::DeviceSize offset = 0;  // of the array within the buffer
};

// Throws Skip if the heap with that kind of memory has too little free.
std::shared_ptr<Allocation> allocate(vk::DeviceSize bytes, vk::MemoryPropertyFlags kind);

}  // namespace contend::bench::vulkan
