#include "program/run/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <set>

#include "harness/own.hpp"
#include "program/output.hpp"
#include "program/record/context.hpp"
#include "program/record/recorder.hpp"
#include "program/record/result_names.hpp"
#include "program/run/child.hpp"
#include "program/run/paired.hpp"
#include "program/run/progress.hpp"

namespace contend::bench {
namespace {

// Where there is no GPU to use, says so and leaves only the CPU's cases.
std::vector<Case> cases_for(const Device& device, std::vector<Case> cases) {
  if (device.is_gpu()) return cases;
  const std::string reason = device.no_gpu_reason();
  const std::size_t dropped = keep_cpu_cases(cases, reason);
  print_message("No GPU: {}.\n{}What follows are CPU figures.\n", reason,
                dropped > 0 ? fmt::format("Leaving out {} GPU cases. ", dropped) : "");
  return cases;
}

// An H100 reads thirty times as fast as this, and needs four minutes for the default preset.
constexpr double kLeastBytesPerSecond = 100e9;

RunOptions suited_to(const Device& device, RunOptions options) {
  if (!device.is_gpu() || !options.selection.is_plain()) return options;
  const double speed = bytes_per_second(device);
  if (speed >= kLeastBytesPerSecond) return options;
  print_message("{}. Using --small; give --default for the default cases.\n",
                speed > 0 ? fmt::format("This device reads only {:.0f} GB/s, so large inputs would "
                                        "take too long",
                                        speed / 1e9)
                          : "The speed of this device could not be measured");
  options.selection.small = true;
  return options;
}

std::string label_for(const Device& device, const RunOptions& options) {
  std::string index = device.is_gpu() ? std::to_string(device.index) : "cpu";
  if (options.label.empty()) return index;
  return options.device == "all" ? options.label + "-" + index : options.label;
}

// Returns how many cases failed.
std::size_t print_summary(const Record& record) {
  // In rising order of concern: a case counts as its worst round.
  enum Kind { verified, demonstration, skipped, failed };
  std::map<std::string, Kind> cases;
  std::set<std::string> throttled;
  for (const Json& row : record.rows) {
    if (row.contains("throttled")) throttled.insert(row["name"].get<std::string>());
    const Kind kind = row.contains("error_occurred")  ? failed
                      : row.contains("skipped")       ? skipped
                      : row.contains("demonstration") ? demonstration
                                                      : verified;
    Kind& worst = cases[row["name"]];
    worst = std::max(worst, kind);
  }
  std::map<Kind, std::size_t> count;
  for (const auto& [name, kind] : cases) ++count[kind];
  print_message(
      "{} cases in {}: {} verified, {}{} skipped, {} failed.\n", cases.size(),
      minutes_and_seconds(record.context.value("duration_s", 0.0)), count[verified],
      count[demonstration] > 0 ? fmt::format("{} demonstrations, ", count[demonstration]) : "",
      count[skipped], count[failed]);
  if (!throttled.empty()) {
    print_message("Warning: {} cases ran at a low clock, and are marked throttled.\n",
                  throttled.size());
  }
  return count[failed];
}

// Two rounds keep the quick preset under a minute. Pairs are judged at a finer threshold.
int rounds_for(const RunOptions& options) {
  if (options.rounds > 0) return options.rounds;
  if (!options.against.empty()) return 6;
  return options.selection.searched_preset() == Preset::quick ? 2 : 3;
}

// True if the run is whole and no case failed.
bool report_end(const Record& record, const std::filesystem::path& path) {
  const std::size_t failed = print_summary(record);
  // A script needs the exact name, without escapes.
  print_output((isatty(STDOUT_FILENO) != 0 ? printable(path.string()) : path.string()) + "\n");
  return failed == 0 && !record.partial();
}

// Of a run that is not whole.
const char* how_it_ended() {
  return interrupted() ? "Interrupted" : "The GPU was lost twice, so the run stopped";
}

bool run_alone(const RunOptions& options, const Plan& plan, const Json& context) {
  Recorder recorder(options.out, context, plan, options.resume);
  print_message("Measuring {} cases on {}.\n", plan.cases.size(),
                context[plan.device.is_gpu() ? "gpu_name" : "cpu_name"].get<std::string>());
  const auto path = recorder.run();
  if (recorder.record().partial())
    print_message("{}. The file is marked partial, and --resume finishes it.\n", how_it_ended());
  return report_end(recorder.record(), path);
}

bool run_against(const RunOptions& options, const Plan& plan, const Json& context) {
  const PairedRun run = run_paired(options, plan, context);
  if (run.record.rows.empty()) {
    print_message("{}. No pair of rounds had ended, so nothing was written.\n", how_it_ended());
    return false;
  }
  if (run.record.partial()) print_message("{}. Both files are marked partial.\n", how_it_ended());
  print_message("To compare the two builds: contend-report compare-pairs {}\n", run.path.string());
  return report_end(run.record, run.path);
}

bool run_on(const Device& device, const std::vector<Case>& cases, const RunOptions& options) {
  const Plan plan{.cases = cases_for(device, cases),
                  .device = device,
                  .rounds = rounds_for(options),
                  .timeout_seconds = options.timeout_seconds,
                  .first_round = options.first_round};
  const Selection& selection = options.selection;
  Json context =
      make_context({selection.searched_preset(), label_for(device, options), plan.rounds},
                   device.facts, plan.cases);
  if (selection.small) context["preset"] = "small";
  if (selection.narrows() || selection.only_own()) context["filtered"] = true;
  if (!selection.narrows() && selection.only_own()) context["own_cases"] = true;
  return (options.against.empty() ? run_alone : run_against)(options, plan, context);
}

}  // namespace

int run(const RunOptions& options) {
  std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C also ends whatever reads the progress
  if (Json::parse(one_line(options.label)) != options.label) {
    throw UsageError("--label is not UTF-8 text, so a result file could not hold it");
  }
  if (options.device == "all" && names_a_file(options.out)) {
    throw UsageError("--device all writes a file for each GPU, so --out must be a folder");
  }
  std::vector<Device> devices = choose_devices(options.device);
  // A user's strategies are CUDA's or the CPU's.
  if (options.device.empty() && !has_own_strategies()) {
    if (const std::string other = vulkan_in_place_of(devices.front()); !other.empty()) {
      print_message("No CUDA GPU: {}. Using {}.\n", devices.front().no_gpu_reason(), other);
      devices = choose_devices(other);
    }
  }
  const std::vector<Case> cases = select_cases(options.selection);  // of that device's back end
  bool fine = true;
  // One after another: cards share a power supply, and the `host` cases share the CPU.
  for (const Device& device : devices) {
    if (interrupted()) return 1;
    const RunOptions suited = suited_to(device, options);
    const bool changed = suited.selection.small != options.selection.small;
    fine = run_on(device, changed ? select_cases(suited.selection) : cases, suited) && fine;
  }
  return fine ? 0 : 1;
}

}  // namespace contend::bench
