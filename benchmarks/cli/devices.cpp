#include "cli/devices.hpp"

#include <fmt/format.h>

#include <charconv>
#include <chrono>

#include "cli/child.hpp"
#include "cli/tell.hpp"
#include "harness/digest.hpp"
#include "harness/usage_error.hpp"

namespace contend::bench {
namespace {

int parse_index(const std::string& text) {
  int index = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, index).ptr != end || index < 0) {
    throw UsageError("--device takes a GPU's index, 'all' or 'cpu', not '" + text + "'");
  }
  return index;
}

Device probe(int index, int& device_count) {
  // A driver that is not kept loaded can take many seconds to start.
  constexpr std::chrono::seconds kPatience{120};
  Child child({"probe", "--device", std::to_string(index)}, "");
  const auto line = child.read_line(kPatience);
  if (!line) {
    return {index,
            {{"no_gpu_reason", "the process that asked the NVIDIA driver " + child.finish()}}};
  }
  Json answer = Json::parse(*line);
  device_count = answer["device_count"];
  // Short, so that it tells cards apart without giving away their identifiers.
  if (answer.contains("uuid"))
    answer["facts"]["card"] = digest(answer["uuid"].get<std::string>()).substr(0, 8);
  return {index, answer["facts"], answer.value("bus_id", ""), answer.value("uuid", "")};
}

}  // namespace

std::vector<Device> choose_devices(const std::string& asked) {
  if (asked == "cpu") return {Device{}};
  const bool all = asked == "all";
  int count = 0;
  std::vector<Device> devices{probe(all || asked.empty() ? 0 : parse_index(asked), count)};
  if (asked.empty()) return devices;

  for (int index = 1; all && index < count; ++index) devices.push_back(probe(index, count));
  const std::string first_reason = devices.front().no_gpu_reason();
  std::erase_if(devices, [&](const Device& device) {
    if (!device.is_gpu() && all && count > 1) {
      tell("Leaving out GPU {}: {}.\n", device.index, device.no_gpu_reason());
    }
    return !device.is_gpu();
  });
  if (devices.empty())
    throw UsageError(fmt::format("cannot use --device {}: {}", asked, first_reason));
  return devices;
}

}  // namespace contend::bench
