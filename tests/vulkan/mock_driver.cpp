// Stands in for the Vulkan loader, and makes a real driver behind it misbehave.
//
//   MOCK_LOADER       the real libvulkan.so.1
//   MOCK_LOG          a file that gets the seconds of each submission, and "lost" for each loss
//   MOCK_SLOWDOWN     each workgroup takes this many microseconds more
//   MOCK_HEAP_MIB     the size of every heap. Allocations beyond it succeed, as on RADV.
//   MOCK_BUDGET_MIB   how much of every heap is free
//   MOCK_LOSE_IN      "wait" or "results": the call that loses the device, or "abort" to die there,
//   MOCK_LOSE_THREADS once a workgroup of this size has been dispatched
//   MOCK_DROP         "dispatches", or "everything" for transfers too
//   MOCK_END          "zero", "start", "before", "soon" or "absent": what each end timestamp is
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

long number(const char* name) { return std::atol(setting(name).c_str()); }

template <class Entry>
void add_to_log(const Entry& entry) {
  std::ofstream(setting("MOCK_LOG"), std::ios::app) << entry << '\n';
}

std::map<std::string, PFN_vkVoidFunction> real_functions;
#define REAL(name) reinterpret_cast<PFN_##name>(real_functions.at(#name))

std::map<VkPipeline, long> threads_of;
long bound_threads = 0;
long recorded_groups = 0;
bool doomed = false;
Clock::time_point submitted;

bool loses_in(const char* call) {
  if (!doomed || setting("MOCK_LOSE_IN") != call) return false;
  add_to_log("lost");
  return true;
}

VkResult create_pipeline(VkDevice device, VkPipelineCache cache, uint32_t count,
                         const VkComputePipelineCreateInfo* info,
                         const VkAllocationCallbacks* allocator, VkPipeline* made) {
  const VkResult result =
      REAL(vkCreateComputePipelines)(device, cache, count, info, allocator, made);
  threads_of[*made] = *static_cast<const int*>(info->stage.pSpecializationInfo->pData);
  return result;
}

void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  bound_threads = threads_of[pipeline];
  REAL(vkCmdBindPipeline)(commands, point, pipeline);
}

void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z, uint32_t width,
              uint32_t rows, uint32_t depth) {
  doomed = doomed || bound_threads == number("MOCK_LOSE_THREADS");
  recorded_groups += long{width} * rows;
  if (setting("MOCK_DROP").empty()) REAL(vkCmdDispatchBase)(commands, x, y, z, width, rows, depth);
}

void fill(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
          uint32_t word) {
  if (setting("MOCK_DROP") != "everything")
    REAL(vkCmdFillBuffer)(commands, buffer, offset, size, word);
}

void copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
          const VkBufferCopy* parts) {
  if (setting("MOCK_DROP") != "everything") REAL(vkCmdCopyBuffer)(commands, from, to, count, parts);
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* info, VkFence fence) {
  submitted = Clock::now();
  std::this_thread::sleep_for(std::chrono::microseconds(recorded_groups * number("MOCK_SLOWDOWN")));
  recorded_groups = 0;
  return REAL(vkQueueSubmit)(queue, count, info, fence);
}

VkResult wait(VkQueue queue) {
  const VkResult result = REAL(vkQueueWaitIdle)(queue);
  add_to_log(std::chrono::duration<double>(Clock::now() - submitted).count());
  if (loses_in("abort")) std::abort();
  return loses_in("wait") ? VK_ERROR_DEVICE_LOST : result;
}

VkResult results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                 void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  if (loses_in("results")) return VK_ERROR_DEVICE_LOST;
  const std::string end = setting("MOCK_END");
  if (end == "absent") return VK_NOT_READY;
  const VkResult result =
      REAL(vkGetQueryPoolResults)(device, pool, first, count, size, data, stride, flags);
  auto* ticks = static_cast<uint64_t*>(data);
  for (uint32_t i = 1; i < count && !end.empty(); i += 2)
    ticks[i] = end == "zero"
                   ? 0
                   : ticks[i - 1] - (end == "before" ? 1000 : 0) + (end == "soon" ? 1000 : 0);
  return result;
}

void memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* properties) {
  REAL(vkGetPhysicalDeviceMemoryProperties)(device, properties);
  if (number("MOCK_HEAP_MIB") == 0) return;
  for (VkMemoryHeap& heap : properties->memoryHeaps) heap.size = number("MOCK_HEAP_MIB") << 20;
}

void budget(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2* properties) {
  REAL(vkGetPhysicalDeviceMemoryProperties2)(device, properties);
  auto* heaps = static_cast<VkPhysicalDeviceMemoryBudgetPropertiesEXT*>(properties->pNext);
  if (heaps == nullptr || number("MOCK_BUDGET_MIB") == 0) return;
  for (uint32_t heap = 0; heap < VK_MAX_MEMORY_HEAPS; ++heap)
    heaps->heapBudget[heap] = heaps->heapUsage[heap] + (number("MOCK_BUDGET_MIB") << 20);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name);

template <class Function>
PFN_vkVoidFunction any(Function* function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

PFN_vkVoidFunction in_place_of(const char* name, PFN_vkVoidFunction real) {
  static const std::map<std::string, PFN_vkVoidFunction> mocks{
      {"vkGetDeviceProcAddr", any(device_function)},
      {"vkCreateComputePipelines", any(create_pipeline)},
      {"vkCmdBindPipeline", any(bind_pipeline)},
      {"vkCmdDispatchBase", any(dispatch)},
      {"vkCmdFillBuffer", any(fill)},
      {"vkCmdCopyBuffer", any(copy)},
      {"vkQueueSubmit", any(submit)},
      {"vkQueueWaitIdle", any(wait)},
      {"vkGetQueryPoolResults", any(results)},
      {"vkGetPhysicalDeviceMemoryProperties", any(memory)},
      {"vkGetPhysicalDeviceMemoryProperties2", any(budget)}};
  if (real == nullptr || !mocks.contains(name)) return real;
  real_functions[name] = real;
  return mocks.at(name);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  return in_place_of(name, REAL(vkGetDeviceProcAddr)(device, name));
}

}  // namespace

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto real = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen(setting("MOCK_LOADER").c_str(), RTLD_NOW | RTLD_DEEPBIND), __func__));
  return in_place_of(name, real(instance, name));
}
