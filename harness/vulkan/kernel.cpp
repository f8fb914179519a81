// Shaders: making a pipeline of one, and dispatching it.
#include <fmt/format.h>

#include <array>
#include <utility>

#include "harness/vulkan/pieces.hpp"
#include "harness/vulkan/session.hpp"
#include "harness/vulkan/spirv.hpp"

namespace contend::bench::vulkan {

struct Pipeline {
  vk::raii::Pipeline handle;
  bool reads_grid_size;
};

namespace {

// A module opens with five words of header, and then one instruction per capability that it uses.
void require_capabilities(std::span<const std::uint32_t> spirv, bool adds_in_shared) {
  constexpr std::uint32_t kOpCapability = 2 << 16 | 17;
  const auto& lacking = session().physical.lacking;
  for (std::size_t at = 5; spirv[at] == kOpCapability; at += 2) {
    const bool of_atomics = spirv[at + 1] == 12 || spirv[at + 1] == 6033 || spirv[at + 1] == 6034;
    if (adds_in_shared && of_atomics) continue;  // `lacking` speaks of buffers
    if (lacking.contains(spirv[at + 1]))
      throw Skip(fmt::format("needs {}, which this device lacks", lacking.at(spirv[at + 1])));
  }
}

bool reads_grid_size(std::span<const std::uint32_t> spirv) {
  constexpr std::uint32_t kOpDecorate = 4 << 16 | 71;
  constexpr std::uint32_t kBuiltIn = 11;
  constexpr std::uint32_t kNumWorkgroups = 24;
  for (std::size_t at = 5; at < spirv.size(); at += spirv[at] >> 16) {
    if (spirv[at] == kOpDecorate && spirv[at + 2] == kBuiltIn && spirv[at + 3] == kNumWorkgroups)
      return true;
  }
  return false;
}

using Constants = std::array<int, 4>;

std::shared_ptr<Pipeline> compile(const std::string& shader, const Constants& constants) {
  const std::span<const std::uint32_t> spirv = spirv_of(shader);
  if (spirv.empty()) throw std::logic_error("no shader is named " + shader);
  require_capabilities(spirv, shader.find(".shared_") != std::string::npos);
  const vk::raii::ShaderModule code(session().device, {{}, spirv.size_bytes(), spirv.data()});
  const std::array<vk::SpecializationMapEntry, 4> places{
      {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}}};
  const vk::SpecializationInfo values(4, places.data(), sizeof(constants), constants.data());
  const vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute, *code,
                                                "main", &values);
  const vk::ComputePipelineCreateInfo info(vk::PipelineCreateFlagBits::eDispatchBase, stage,
                                           *session().layout);
  return std::make_shared<Pipeline>(
      Pipeline{{session().device, nullptr, info}, reads_grid_size(spirv)});
}

vk::DescriptorSet bind(std::initializer_list<Words> arrays) {
  const vk::DescriptorSet set = session().new_bindings();
  std::uint32_t binding = 0;
  for (const Words& array : arrays) {
    const Allocation& memory = *array.allocation();
    const vk::DescriptorBufferInfo range(*memory.buffer, memory.offset, array.bytes());
    session().device.updateDescriptorSets(
        vk::WriteDescriptorSet(set, binding++, 0, vk::DescriptorType::eStorageBuffer, {}, range),
        {});
    session().keep(array.allocation());
  }
  return set;
}

}  // namespace

Kernel::Kernel(const std::string& shader, int threads, std::int64_t shared_words,
               std::array<int, 2> choices)
    : threads_(threads) {
  if (threads > gpu().most_threads) {
    throw Skip(fmt::format("needs {} invocations per workgroup, and this device has {}", threads,
                           gpu().most_threads));
  }
  if (4 * static_cast<std::size_t>(shared_words) > gpu().shared_bytes) {
    throw Skip(fmt::format("needs {} KiB of shared memory per workgroup, and this device has {}",
                           (shared_words + 255) / 256, gpu().shared_bytes / 1024));
  }
  // Kept for the whole process, since compiling one can take longer than measuring it.
  static auto* const compiled =
      new std::map<std::pair<std::string, Constants>, std::shared_ptr<Pipeline>>;
  const Constants constants{threads, static_cast<int>(shared_words), choices[0], choices[1]};
  std::shared_ptr<Pipeline>& known = (*compiled)[{shader, constants}];
  if (!known) known = compile(shader, constants);
  pipeline_ = known;
}

void Kernel::dispatch(std::int64_t groups, std::initializer_list<Words> arrays,
                      std::initializer_list<std::int64_t> arguments) const {
  if (pipeline_->reads_grid_size) return dispatch_whole(groups, arrays, arguments);
  Job job{reinterpret_cast<std::intptr_t>(pipeline_.get()), groups};
  job.insert(job.end(), arguments);
  for (const Words& array : arrays)
    job.push_back(reinterpret_cast<std::intptr_t>(array.allocation().get()));
  run_paced(pace_of(job, groups, 2, most_groups_per_piece),
            [&](std::int64_t first, std::int64_t end) { record(first, end, arrays, arguments); });
}

void Kernel::dispatch_whole(std::int64_t groups, std::initializer_list<Words> arrays,
                            std::initializer_list<std::int64_t> arguments) const {
  record(0, groups, arrays, arguments);
}

void Kernel::record(std::int64_t first_group, std::int64_t end, std::initializer_list<Words> arrays,
                    std::initializer_list<std::int64_t> arguments) const {
  const std::int64_t groups = end - first_group;
  if (std::optional<Shape>& largest = session().dry_run) {
    if (groups * threads_ >= largest->grid * largest->block) largest = {groups, threads_};
    return;
  }
  std::array<std::uint32_t, Session::kMostArguments> words{};
  for (std::size_t i = 0; i < arguments.size(); ++i) words.at(i) = arguments.begin()[i];

  const vk::DescriptorSet set = bind(arrays);
  const vk::raii::CommandBuffer& commands = session().next_command(groups * threads_);
  const vk::PipelineLayout layout = *session().layout;
  commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline_->handle);
  commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, layout, 0, set, {});
  commands.pushConstants<std::uint32_t>(layout, vk::ShaderStageFlagBits::eCompute, 0, words);
  const std::int64_t most = session().physical.properties.limits.maxComputeWorkGroupCount[0];
  if (end <= most) return commands.dispatchBase(first_group, 0, 0, groups, 1, 1);
  // As in common/index.glsl. A row holds at least 65,535 workgroups on any device.
  constexpr std::int64_t kRow = 32768;
  for (std::int64_t next = first_group; next < end;) {
    const std::int64_t width = std::min(kRow - next % kRow, end - next);
    const std::int64_t rows = width == kRow ? (end - next) / kRow : 1;
    commands.dispatchBase(next % kRow, next / kRow, 0, width, rows, 1);
    next += width * rows;
  }
}

}  // namespace contend::bench::vulkan
