#include "program/profile/constants.hpp"

#include <algorithm>

#include "program/output.hpp"
#include "program/profile/tools.hpp"
#include "program/run/supervisor.hpp"

namespace contend::bench::profiler {
namespace {

namespace fs = std::filesystem;

// Of any model if `gpu_name` is empty. Other files in the folders are passed over.
std::optional<Constants> newest_in(const std::vector<fs::path>& folders,
                                   const std::string& gpu_name) {
  std::optional<Constants> newest;
  std::string newest_date;
  for (const fs::path& folder : folders) {
    std::error_code absent;
    for (const fs::path& file : fs::recursive_directory_iterator(
             folder, fs::directory_options::skip_permission_denied, absent)) {
      if (file.extension() != ".json" || !fs::is_regular_file(file, absent)) continue;
      try {
        const Record run = read_result_file(file);
        const std::optional<Costs> costs = costs_of(run);
        const std::string date = run.context.value("date", "");
        if (!costs || (!gpu_name.empty() && costs->gpu_name != gpu_name) || date < newest_date)
          continue;
        newest = Constants{*costs, file.lexically_normal()};
        newest_date = date;
      } catch (const std::exception&) {
        continue;
      }
    }
  }
  return newest;
}

Constants given_constants(const std::string& runs, const std::string& gpu_name) {
  if (fs::is_directory(runs)) {
    if (auto newest = newest_in({runs}, gpu_name)) return *newest;
  } else if (const auto costs = costs_of(read_result_file(runs))) {
    return {*costs, runs};
  }
  throw UsageError(fmt::format("--costs {}: it has no CUDA run{} with the default cases of atomics",
                               runs, gpu_name.empty() ? "" : " on " + gpu_name));
}

Constants measured_constants(const std::string& gpu_name) {
  std::vector<Device> devices;
  try {
    devices = choose_devices("all");
  } catch (const UsageError& error) {
    print_message("{}\n", error.what());
  }
  for (const Device& device : devices) {
    if (device.facts.value("gpu_name", "") != gpu_name) continue;
    print_message("There is no run on {} yet, so its atomics are measured now.\n", gpu_name);
    Plan plan{{}, device, 1};
    for (const std::string& name : cost_cases()) plan.cases.push_back(parse_case(name));
    Record run{device.facts};
    supervise(plan, run, nullptr);
    if (const auto costs = costs_of(run)) return {*costs, "a measurement made just now"};
  }
  throw UsageError(
      fmt::format("cannot measure the atomics of {}; give a run with --costs", gpu_name));
}

}  // namespace

void require_constants_in(const std::string& runs) { given_constants(runs, ""); }

Constants constants_for(const std::string& gpu_name, const std::string& runs) {
  if (!runs.empty()) return given_constants(runs, gpu_name);
  if (auto local =
          newest_in({folder_of_this_program() / "../results/local", "results/local"}, gpu_name))
    return *local;
  for (const Costs& costs : published_costs()) {
    if (costs.gpu_name == gpu_name) return {costs, "the published run"};
  }
  return measured_constants(gpu_name);
}

}  // namespace contend::bench::profiler
