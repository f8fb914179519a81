#include "program/run/devices.hpp"

#include <fmt/format.h>

#include <charconv>
#include <chrono>

#include "harness/backend.hpp"
#include "harness/digest.hpp"
#include "harness/system.hpp"
#include "program/output.hpp"
#include "program/run/child.hpp"

namespace contend::bench {
namespace {

constexpr const char* kVulkan = "vulkan:";

std::string prefix_of(const std::string& device) {
  return device.starts_with(kVulkan) ? kVulkan : "";
}

std::optional<std::string> answer_of(Child& child) {
  // A driver that is not kept loaded can take many seconds to start.
  constexpr std::chrono::seconds kPatience{120};
  auto line = child.read_line(kPatience);
  // A driver or a layer may print too.
  for (; line && !line->starts_with("{\"facts\""); line = child.read_line(kPatience))
    print_message("{}\n", *line);
  return line;
}

Device probe(int index, int& device_count, const std::string& prefix = "") {
  Child child({"probe", "--device", prefix + std::to_string(index)}, "");
  const auto line = answer_of(child);
  if (!line) {
    return {index,
            {{"no_gpu_reason", "the process that asked the driver " + child.finish()}},
            "",
            "",
            prefix};
  }
  Json answer = Json::parse(*line);
  device_count = answer["device_count"];
  // Short, so that it tells cards apart without giving away their identifiers.
  if (answer.contains("uuid"))
    answer["facts"]["card"] = digest(answer["uuid"].get<std::string>()).substr(0, 8);
  return {index, answer["facts"], answer.value("bus_id", ""), answer.value("uuid", ""), prefix};
}

// Never empty: with no GPU, the one entry has the reason.
std::vector<Device> probe_all(const std::string& prefix = "") {
  int count = 0;
  std::vector<Device> devices{probe(0, count, prefix)};
  for (int index = 1; index < count; ++index) devices.push_back(probe(index, count, prefix));
  return devices;
}

std::vector<Device> vulkan_devices() {
  return has_backend("vulkan") ? probe_all(kVulkan) : std::vector<Device>{};
}

}  // namespace

int use_backend_of(const std::string& device) {
  const std::string prefix = prefix_of(device);
  int index = -1;
  const char* end = device.data() + device.size();
  if (std::from_chars(device.data() + prefix.size(), end, index).ptr != end || index < 0) {
    throw UsageError("--device takes a GPU's index, 'all' or 'cpu', not '" + device +
                     "'. A Vulkan device is vulkan:N.");
  }
  if (prefix.empty()) return index;
  if (!has_backend("vulkan"))
    throw UsageError("cannot use --device " + device + ": this build has no Vulkan");
  choose_backend("vulkan");
  return index;
}

double bytes_per_second(const Device& gpu) {
  Child child({"probe", "--speed", "--device", gpu.argument()}, "");
  const auto line = answer_of(child);
  const Json facts = line ? Json::parse(*line)["facts"] : Json::object();
  if (facts.contains("device_reset"))
    throw std::runtime_error("the GPU was lost while its speed was measured, so no case was run");
  return facts.value("bytes_per_second", 0.0);
}

std::string vulkan_in_place_of(const Device& cuda) {
  if (cuda.is_gpu()) return {};
  const std::vector<Device> devices = vulkan_devices();
  for (const char* type : {"discrete", "integrated", "virtual"}) {
    for (const Device& device : devices) {
      if (device.is_gpu() && device.facts["device_type"] == type) return device.argument();
    }
  }
  return {};
}

std::vector<Device> choose_devices(const std::string& asked) {
  if (asked == "cpu") return {Device{}};
  int count = 0;
  if (asked.empty()) return {probe(0, count)};
  std::vector<Device> devices =
      asked == "all" ? probe_all()
                     : std::vector{probe(use_backend_of(asked), count, prefix_of(asked))};
  const bool several = devices.size() > 1;
  const std::string first_reason = devices.front().no_gpu_reason();
  std::erase_if(devices, [&](const Device& device) {
    if (!device.is_gpu() && several) {
      print_message("Leaving out GPU {}: {}.\n", device.index, device.no_gpu_reason());
    }
    return !device.is_gpu();
  });
  if (devices.empty())
    throw UsageError(fmt::format("cannot use --device {}: {}", asked, first_reason));
  return devices;
}

void print_devices(bool as_json) {
  const Backend* backend = backend_for(Processor::gpu);
  Json devices = Json::array();
  std::vector<Device> gpus = probe_all();
  for (const Device& gpu : vulkan_devices()) gpus.push_back(gpu);
  for (const Device& gpu : gpus) {
    const std::string cuda = backend != nullptr ? backend->name : "cuda";
    Json& entry = devices.emplace_back(Json{{"device", gpu.argument()},
                                            {"backend", gpu.prefix.empty() ? cuda : "vulkan"},
                                            {"name", gpu.facts.value("gpu_name", Json())},
                                            {"usable", gpu.is_gpu()}});
    entry.update(gpu.facts);
  }
  devices.push_back({{"device", "cpu"},
                     {"backend", "cpu"},
                     {"name", cpu_name()},
                     {"usable", true},
                     {"num_cpus", usable_cpus()}});
  if (as_json) return print_output(one_line(devices) + "\n");
  print_output("Device    Back end  Name\n");
  for (const Json& one : devices) {
    print_output(printable(
        fmt::format("{:<10}{:<10}{}\n", one.value("device", ""), one.value("backend", ""),
                    one["usable"] ? one.value("name", "")
                                  : "Cannot be used: " + one.value("no_gpu_reason", ""))));
  }
}

}  // namespace contend::bench
