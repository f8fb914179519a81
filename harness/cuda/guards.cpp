#include "harness/cuda/guards.hpp"

#include <algorithm>
#include <list>
#include <span>

#include "harness/cuda/device_array.hpp"
#include "harness/own.hpp"

namespace contend::bench {
namespace {

constexpr std::size_t kGuardBytes = 4096;
// As a float of any size this is so near zero that adding to it changes it.
constexpr unsigned char kGuardByte = 0xA5;

struct GuardedArray {
  [[nodiscard]] char* before() const { return static_cast<char*>(address()) - kGuardBytes; }
  [[nodiscard]] char* after() const { return static_cast<char*>(address()) + size * element_bytes; }

  std::function<void*()> address;
  std::int64_t size;
  std::size_t element_bytes;
};

// Never destroyed, because some arrays are static and outlive it otherwise.
std::list<GuardedArray>& guarded_arrays() {
  static auto* const arrays = new std::list<GuardedArray>;
  return *arrays;
}

// Returns the arrays that it filled the guards of. The copies keep their memory alive.
std::vector<GuardedArray> fill_guards() {
  for (const GuardedArray& array : guarded_arrays()) {
    for (char* guard : {array.before(), array.after()})
      check(cudaMemsetAsync(guard, kGuardByte, kGuardBytes, stream()));
  }
  return {guarded_arrays().begin(), guarded_arrays().end()};
}

// Names the written element that is nearest to the array.
Check check_guards(const GuardedArray& array, std::span<const unsigned char> before,
                   std::span<const unsigned char> after) {
  const auto written = [](unsigned char byte) { return byte != kGuardByte; };
  const auto element = static_cast<std::int64_t>(array.element_bytes);
  if (const auto at = std::find_if(after.begin(), after.end(), written); at != after.end())
    return wrote_outside(array.size + (at - after.begin()) / element, array.size, element);
  if (const auto at = std::find_if(before.rbegin(), before.rend(), written); at != before.rend())
    return wrote_outside(-1 - (at - before.rbegin()) / element, array.size, element);
  return {};
}

Check check_guards(const std::vector<GuardedArray>& arrays) {
  std::vector<unsigned char> before(kGuardBytes);
  std::vector<unsigned char> after(kGuardBytes);
  for (const GuardedArray& array : arrays) {
    for (const auto& [to, from] :
         {std::pair(before.data(), array.before()), std::pair(after.data(), array.after())})
      check(cudaMemcpyAsync(to, from, kGuardBytes, cudaMemcpyDeviceToHost, stream()));
    synchronize();
    if (Check verdict = check_guards(array, before, after); verdict.failed()) return verdict;
  }
  return {};
}

}  // namespace

std::size_t guard_bytes() {
  static const bool wanted = has_own_strategies();
  return wanted ? kGuardBytes : 0;
}

std::shared_ptr<void> guard_array(std::function<void*()> address, std::int64_t size,
                                  std::size_t element_bytes) {
  if (guard_bytes() == 0) return nullptr;
  auto& arrays = guarded_arrays();
  const auto entry = arrays.insert(arrays.end(), {std::move(address), size, element_bytes});
  return {&*entry, [entry](void* /*array*/) { guarded_arrays().erase(entry); }};
}

Launch with_guards(Launch launch, Workload& workload) {
  const auto filled = std::make_shared<std::vector<GuardedArray>>();
  launch.reset = [filled, reset = std::move(launch.reset)] {
    if (reset) reset();
    *filled = fill_guards();
  };
  launch.verify = [filled, verify = std::move(launch.verify), &workload] {
    if (Check verdict = check_guards(*filled); verdict.failed()) return verdict;
    return verify ? verify() : workload.verify();
  };
  return launch;
}

}  // namespace contend::bench
