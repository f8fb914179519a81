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
    return {index, {{"no_gpu_reason", "the process that asked the driver " + child.finish()}}};
  }
  Json answer = Json::parse(*line);
  device_count = answer["device_count"];
  // Short, so that it tells cards apart without giving away their identifiers.
  if (answer.contains("uuid"))
    answer["facts"]["card"] = digest(answer["uuid"].get<std::string>()).substr(0, 8);
  return {index, answer["facts"], answer.value("bus_id", ""), answer.value("uuid", "")};
}

// Never empty: with no GPU, the one entry has the reason.
std::vector<Device> probe_all() {
  int count = 0;
  std::vector<Device> devices{probe(0, count)};
  for (int index = 1; index < count; ++index) devices.push_back(probe(index, count));
  return devices;
}

}  // namespace

std::vector<Device> choose_devices(const std::string& asked) {
  if (asked == "cpu") return {Device{}};
  int count = 0;
  if (asked.empty()) return {probe(0, count)};
  std::vector<Device> devices =
      asked == "all" ? probe_all() : std::vector{probe(parse_index(asked), count)};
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
  for (const Device& gpu : probe_all()) {
    Json& entry =
        devices.emplace_back(Json{{"device", std::to_string(gpu.index)},
                                  {"backend", backend != nullptr ? backend->name : "cuda"},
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
  print_output("Device  Back end  Name\n");
  for (const Json& one : devices) {
    print_output(printable(
        fmt::format("{:<8}{:<10}{}\n", one.value("device", ""), one.value("backend", ""),
                    one["usable"] ? one.value("name", "")
                                  : "Cannot be used: " + one.value("no_gpu_reason", ""))));
  }
}

}  // namespace contend::bench
