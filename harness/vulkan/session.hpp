// The process's Vulkan device, and the commands that are being recorded for it. Only the back end's
// own files include this.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "harness/vulkan/heaps.hpp"
#include "harness/vulkan/physical.hpp"
#include "harness/vulkan/timestamps.hpp"

namespace contend::bench::vulkan {

class Session {
 public:
  static constexpr std::uint32_t kMostArrays = 8;
  static constexpr std::uint32_t kMostArguments = 8;

  explicit Session(int index);

  // Where to record the next command, which then waits for the ones before it.
  const vk::raii::CommandBuffer& next_command(std::int64_t invocations = 0);
  // Times the commands that `record` records, in however many submissions they run. `elapsed` has
  // their time after the next finish().
  void time(const std::function<void()>& record, Elapsed& elapsed);
  // Before work that will take this long: runs what is recorded, if both would take too long.
  void make_room(double seconds);
  // Keeps something alive until the recorded commands have run.
  void keep(std::shared_ptr<void> used) { in_use_.push_back(std::move(used)); }
  vk::DescriptorSet new_bindings();
  // Runs what was recorded, and waits for it. Throws DeviceError if the device is lost.
  void finish();

  const Physical physical;
  const vk::raii::Device device;
  const vk::raii::DescriptorSetLayout bindings_layout;
  const vk::raii::PipelineLayout layout;
  // While this is set, dispatches and fills record nothing, and it becomes the largest one's shape.
  std::optional<Shape> dry_run;

 private:
  const vk::raii::CommandBuffer& commands();
  // Has later commands wait for all so far, so that the next needs no barrier of its own.
  void wait_for_earlier();

  vk::raii::Queue queue_;
  vk::raii::CommandPool command_pool_;
  vk::raii::CommandBuffer commands_;
  vk::raii::DescriptorPool binding_pool_;
  Timestamps timestamps_;
  std::vector<std::shared_ptr<void>> in_use_;
  Elapsed* timing_ = nullptr;  // inside time()
  double recorded_seconds_ = 0;
  bool recording_ = false;
  bool unordered_ = false;  // there is a command that no barrier follows yet
};

// Call it before session(). It makes no call of Vulkan itself.
void use_device(int index);

// Starts on the first call. Throws Skip, with the reason, if the device cannot be used.
Session& session();

// Moves every contended array to its address for one of `placements`.
void move_contended(int placement, int placements, unsigned seed);

}  // namespace contend::bench::vulkan
