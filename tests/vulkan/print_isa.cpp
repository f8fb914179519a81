// print_isa CHOICES FILE.spv...: compiles each shader on the first Vulkan device, and prints a line
// "== FILE.spv" and then its assembly, for each value of constant 2 below CHOICES. The driver must
// name that "Assembly", as RADV does.
// Exit status: 0 if all were printed, 77 if there is no device, and 1 for any other error.
#include <array>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <string>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

namespace {

constexpr auto kCompute = vk::ShaderStageFlagBits::eCompute;

// With every feature that the device has, of the kinds that a shader may use.
vk::raii::Device open_device(const vk::raii::PhysicalDevice& physical) {
  auto features =
      physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan12Features,
                            vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT,
                            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR>();
  features.get().features.robustBufferAccess = VK_FALSE;  // as in the back end
  const std::array extensions{VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
                              VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME};
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, 0, 1, &priority);
  return {physical, vk::DeviceCreateInfo({}, queue, {}, extensions).setPNext(&features.get())};
}

vk::raii::Pipeline compile(const vk::raii::Device& device, vk::PipelineLayout layout,
                           const char* path, std::uint32_t choice) {
  std::vector<std::uint32_t> spirv(std::filesystem::file_size(path) / 4);
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(spirv.data()), 4 * std::ssize(spirv));
  if (spirv.empty() || spirv[0] != 0x07230203)
    throw std::runtime_error(std::string(path) + " is not SPIR-V");
  const vk::raii::ShaderModule code(device, vk::ShaderModuleCreateInfo({}, spirv));
  const std::array<std::uint32_t, 4> constants{256, 1024, choice, 1};  // as in vulkan::Kernel
  const std::array<vk::SpecializationMapEntry, 4> places{
      {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}}};
  const vk::SpecializationInfo values(4, places.data(), sizeof(constants), constants.data());
  const vk::PipelineShaderStageCreateInfo stage({}, kCompute, *code, "main", &values);
  const auto keep_assembly = vk::PipelineCreateFlagBits::eCaptureInternalRepresentationsKHR;
  return {device, nullptr, vk::ComputePipelineCreateInfo(keep_assembly, stage, layout)};
}

std::string assembly(const vk::raii::Device& device, vk::Pipeline pipeline) {
  const vk::PipelineExecutableInfoKHR executable(pipeline, 0);
  // The first call gives the sizes. Vulkan-Hpp has no form of the second, which fills the texts in.
  auto forms = device.getPipelineExecutableInternalRepresentationsKHR(executable);
  std::string text;
  for (auto& form : forms) {
    if (std::string_view(form.name.data()) != "Assembly") continue;
    text.resize(form.dataSize);
    form.pData = text.data();
  }
  std::uint32_t count = forms.size();
  const vk::Result result = (*device).getPipelineExecutableInternalRepresentationsKHR(
      &executable, &count, forms.data(), *device.getDispatcher());
  if (result != vk::Result::eSuccess || text.empty())
    throw std::runtime_error("the driver gives no assembly");
  return text.substr(0, text.find('\0'));
}

void print(const vk::raii::Device& device, int choices, std::span<char*> paths) {
  std::array<vk::DescriptorSetLayoutBinding, 8> bindings;
  for (std::uint32_t i = 0; i < bindings.size(); ++i)
    bindings[i] = {i, vk::DescriptorType::eStorageBuffer, 1, kCompute};
  const vk::raii::DescriptorSetLayout set(device, vk::DescriptorSetLayoutCreateInfo({}, bindings));
  const vk::PushConstantRange arguments(kCompute, 0, 32);
  const vk::raii::PipelineLayout layout(device, vk::PipelineLayoutCreateInfo({}, *set, arguments));

  for (const char* path : paths) {
    std::cout << "== " << path << '\n' << std::flush;  // in case the compiler crashes
    for (int choice = 0; choice < choices; ++choice)
      std::cout << assembly(device, *compile(device, *layout, path, choice)) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 1;
  bool found = false;
  try {
    const vk::raii::Context context;
    const vk::ApplicationInfo application("print_isa", 1, nullptr, 0, VK_API_VERSION_1_2);
    const vk::raii::Instance instance(context, vk::InstanceCreateInfo({}, &application));
    const vk::raii::PhysicalDevice physical = std::move(instance.enumeratePhysicalDevices().at(0));
    found = true;
    print(open_device(physical), std::stoi(argv[1]), {argv + 2, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "print_isa: " << error.what() << '\n';
    return found ? 1 : 77;
  }
}
