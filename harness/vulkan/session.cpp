#include "harness/vulkan/session.hpp"

#include <utility>

#include "harness/stopwatch.hpp"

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

[[noreturn]] void throw_device_error(const vk::SystemError& error) {
  if (error.code() == vk::make_error_code(vk::Result::eErrorDeviceLost))
    throw DeviceReset(error.what());
  throw DeviceError(error.what());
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
      binding_pool_(make_binding_pool(device)),
      timestamps_(physical, device) {}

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

const vk::raii::CommandBuffer& Session::next_command(std::int64_t invocations) {
  wait_for_earlier();
  if (timing_ != nullptr) timestamps_.include(commands(), invocations, *timing_);
  unordered_ = true;
  return commands();
}

void Session::time(const std::function<void()>& record, Elapsed& elapsed) {
  const auto stop = [this] {
    timing_ = nullptr;
    timestamps_.stop(commands_);
  };
  elapsed = {};
  timing_ = &elapsed;
  try {
    record();
  } catch (...) {
    stop();
    throw;
  }
  stop();
}

void Session::make_room(double seconds) {
  if (recorded_seconds_ + seconds > dispatch_limits().piece_seconds) finish();
  recorded_seconds_ += seconds;
}

vk::DescriptorSet Session::new_bindings() {
  // Not a RAII handle, which would free it alone: finish() frees them all at once.
  return (*device).allocateDescriptorSets({*binding_pool_, *bindings_layout},
                                          *device.getDispatcher())[0];
}

void Session::finish() try {
  if (!recording_) return;
  timestamps_.stop(commands_);
  wait_for_earlier();
  commands_.pipelineBarrier(
      vk::PipelineStageFlagBits::eTransfer, vk::PipelineStageFlagBits::eHost, {},
      vk::MemoryBarrier(vk::AccessFlagBits::eTransferWrite, vk::AccessFlagBits::eHostRead), {}, {});
  commands_.end();
  recording_ = false;
  recorded_seconds_ = 0;
  const double seconds = wall_seconds([this] {
    queue_.submit(vk::SubmitInfo({}, {}, *commands_));
    queue_.waitIdle();
  });
  timestamps_.collect(seconds);
  command_pool_.reset();
  binding_pool_.reset();
  in_use_.clear();
} catch (const vk::SystemError& error) {
  throw_device_error(error);
}

void use_device(int index) { chosen_device = index; }

// Never destroyed, like the driver.
Session& session() try {
  static auto* const one = new Session(chosen_device);
  return *one;
} catch (const vk::SystemError& error) {
  throw_device_error(error);
}

const Gpu& gpu() { return session().physical.gpu; }

}  // namespace contend::bench::vulkan
