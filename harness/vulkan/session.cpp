#include "harness/vulkan/session.hpp"

#include <fmt/format.h>

#include <utility>

namespace contend::bench::vulkan {
namespace {

constexpr std::uint32_t kMostDispatches = 1024;  // between two calls of finish()

int chosen_device = 0;

vk::raii::DescriptorSetLayout make_bindings_layout(const vk::raii::Device& device) {
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  for (std::uint32_t i = 0; i < Session::kMostArrays; ++i)
    bindings.emplace_back(i, vk::DescriptorType::eStorageBuffer, 1,
                          vk::ShaderStageFlagBits::eCompute);
  return {device, vk::DescriptorSetLayoutCreateInfo({}, bindings)};
}

vk::raii::PipelineLayout make_layout(const vk::raii::Device& device, vk::DescriptorSetLayout set) {
  const vk::PushConstantRange arguments(vk::ShaderStageFlagBits::eCompute, 0,
                                        4 * Session::kMostArguments);
  return {device, vk::PipelineLayoutCreateInfo({}, set, arguments)};
}

vk::raii::DescriptorPool make_binding_pool(const vk::raii::Device& device) {
  const vk::DescriptorPoolSize size(vk::DescriptorType::eStorageBuffer,
                                    kMostDispatches * Session::kMostArrays);
  return {device, vk::DescriptorPoolCreateInfo({}, kMostDispatches, size)};
}

}  // namespace

Session::Session(int index)
    : physical(index),
      device(physical.open()),
      bindings_layout(make_bindings_layout(device)),
      layout(make_layout(device, *bindings_layout)),
      queue_(device, physical.queue_family, 0),
      command_pool_(device, vk::CommandPoolCreateInfo({}, physical.queue_family)),
      commands_(std::move(
          device.allocateCommandBuffers({*command_pool_, vk::CommandBufferLevel::ePrimary, 1})[0])),
      binding_pool_(make_binding_pool(device)) {}

std::shared_ptr<Allocation> Session::allocate(vk::DeviceSize bytes,
                                              vk::MemoryPropertyFlags kind) const try {
  using Usage = vk::BufferUsageFlagBits;
  auto made = std::make_shared<Allocation>();
  made->buffer = {
      device, vk::BufferCreateInfo(
                  {}, bytes, Usage::eStorageBuffer | Usage::eTransferSrc | Usage::eTransferDst)};
  const vk::MemoryRequirements needs = made->buffer.getMemoryRequirements();
  const auto memory = physical.device.getMemoryProperties();
  // The host reads uncached memory very slowly, but not every device has cached memory.
  const bool on_host = bool(kind & vk::MemoryPropertyFlagBits::eHostVisible);
  for (const auto wanted :
       {on_host ? kind | vk::MemoryPropertyFlagBits::eHostCached : kind, kind}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1) == 0 ||
          (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
        continue;
      made->memory = {device, vk::MemoryAllocateInfo(needs.size, type)};
      made->buffer.bindMemory(*made->memory, 0);
      return made;
    }
  }
  throw Skip("the device has no memory of the kind that is needed");
} catch (const vk::OutOfDeviceMemoryError&) {
  throw Skip(fmt::format("needs another {} MiB of GPU memory, more than is free", bytes >> 20));
}

const vk::raii::CommandBuffer& Session::commands() {
  if (!std::exchange(recording_, true))
    commands_.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  return commands_;
}

void Session::wait_for_earlier() {
  if (!std::exchange(unordered_, false)) return;
  using Access = vk::AccessFlagBits;
  using Stage = vk::PipelineStageFlagBits;
  const auto stages = Stage::eComputeShader | Stage::eTransfer;
  const auto writes = Access::eShaderWrite | Access::eTransferWrite;
  const auto all = writes | Access::eShaderRead | Access::eTransferRead;
  commands().pipelineBarrier(stages, stages, {}, vk::MemoryBarrier(writes, all), {}, {});
}

const vk::raii::CommandBuffer& Session::next_command() {
  wait_for_earlier();
  unordered_ = true;
  return commands();
}

vk::DescriptorSet Session::new_bindings() {
  // Not a RAII handle, which would free it alone: finish() frees them all at once.
  return (*device).allocateDescriptorSets({*binding_pool_, *bindings_layout},
                                          *device.getDispatcher())[0];
}

void Session::finish() try {
  if (!recording_) return;
  wait_for_earlier();
  commands_.pipelineBarrier(
      vk::PipelineStageFlagBits::eTransfer, vk::PipelineStageFlagBits::eHost, {},
      vk::MemoryBarrier(vk::AccessFlagBits::eTransferWrite, vk::AccessFlagBits::eHostRead), {}, {});
  commands_.end();
  recording_ = false;
  queue_.submit(vk::SubmitInfo({}, {}, *commands_));
  queue_.waitIdle();
  command_pool_.reset();
  binding_pool_.reset();
  in_use_.clear();
} catch (const vk::SystemError& error) {
  throw DeviceError(error.what());
}

void use_device(int index) { chosen_device = index; }

// Never destroyed, like the driver.
Session& session() {
  static auto* const one = new Session(chosen_device);
  return *one;
}

const Gpu& gpu() { return session().physical.gpu; }

}  // namespace contend::bench::vulkan
