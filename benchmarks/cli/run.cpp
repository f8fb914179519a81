#include "cli/run.hpp"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <map>

#include "cli/child.hpp"
#include "cli/progress.hpp"
#include "cli/supervisor.hpp"
#include "harness/context.hpp"
#include "harness/result_file.hpp"

namespace contend::bench {
namespace {

int device_index(const std::string& text) {
  if (text.empty() || text == "cpu") return 0;
  int index = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, index).ptr != end || index < 0) {
    throw UsageError("--device takes a GPU's index or 'cpu', not '" + text + "'");
  }
  return index;
}

Json probe(int device) {
  // A driver that is not kept loaded can take many seconds to start.
  constexpr std::chrono::seconds kPatience{120};
  Child child({"probe", "--device", std::to_string(device)}, "");
  if (const auto line = child.read_line(kPatience)) return Json::parse(*line);
  return {{"no_gpu_reason", "the process that asked the NVIDIA driver " + child.finish()}};
}

// Finds the GPU. Where there is none to use, says so and leaves only the CPU's cases in the plan.
Json choose_device(const std::string& asked, Plan& plan) {
  Json facts = asked == "cpu" ? Json::object() : probe(plan.device);
  if (facts.contains("gpu_name")) return facts;

  const std::string reason = facts.value("no_gpu_reason", "--device cpu was given");
  if (!asked.empty() && asked != "cpu") {
    throw UsageError(fmt::format("cannot use --device {}: {}", asked, reason));
  }
  const auto dropped = std::erase_if(
      plan.cases, [](const Case& one) { return one.family->processor == Processor::gpu; });
  if (plan.cases.empty()) throw UsageError("every selected case needs a GPU, and " + reason);
  fmt::print(stderr, "No GPU: {}.\nLeaving out {} GPU cases. What follows are CPU figures.\n",
             reason, dropped);
  return facts;
}

// Returns how many cases failed.
std::size_t print_summary(const std::vector<Json>& rows, double seconds) {
  // In rising order of concern: a case counts as its worst round.
  enum Kind { verified, demonstration, skipped, failed };
  std::map<std::string, Kind> cases;
  for (const Json& row : rows) {
    const Kind kind = row.contains("error_occurred")  ? failed
                      : row.contains("skipped")       ? skipped
                      : row.contains("demonstration") ? demonstration
                                                      : verified;
    Kind& worst = cases[row["name"]];
    worst = std::max(worst, kind);
  }
  std::map<Kind, std::size_t> count;
  for (const auto& [name, kind] : cases) ++count[kind];
  fmt::print(
      stderr, "{} cases in {}: {} verified, {}{} skipped, {} failed.\n", cases.size(),
      minutes_and_seconds(seconds), count[verified],
      count[demonstration] > 0 ? fmt::format("{} demonstrations, ", count[demonstration]) : "",
      count[skipped], count[failed]);
  return count[failed];
}

}  // namespace

int run(const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Plan plan{select_cases(options.selection), device_index(options.device), options.rounds,
            options.timeout_seconds};
  const Json facts = choose_device(options.device, plan);
  const bool on_gpu = facts.contains("gpu_name");
  const std::string default_label = on_gpu ? std::to_string(plan.device) : "cpu";
  Json context = make_context({options.selection.searched_preset(),
                               options.label.empty() ? default_label : options.label, plan.rounds},
                              facts, plan.cases);
  const auto path = prepare_result_path(options.out, context);

  fmt::print(stderr, "Measuring {} cases on {}.\n", plan.cases.size(),
             context[on_gpu ? "gpu_name" : "cpu_name"].get<std::string>());
  catch_interrupts();
  const std::vector<Json> rows = supervise(plan);

  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  context["duration_s"] = std::round(elapsed.count() * 10) / 10;
  const bool partial = rows.size() < plan.cases.size() * plan.rounds;
  if (partial) {
    context["partial"] = true;
    fmt::print(stderr, "Interrupted. The file holds what was measured, and is marked partial.\n");
  }
  write_result_file(path, context, rows);
  const std::size_t failed = print_summary(rows, elapsed.count());
  fmt::print("{}\n", path.string());
  return failed > 0 || partial ? 1 : 0;
}

}  // namespace contend::bench
