// The `contend` program: its commands and flags.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <string_view>

#include "cli/run.hpp"
#include "cli/worker.hpp"
#include "harness/build_info.hpp"
#include "harness/fixture.hpp"

namespace contend::bench {
namespace {

constexpr int kUsageStatus = 2;

constexpr const char* kExamples = R"(Examples:
  contend list --filter '^histogram/cub/'
  contend run --quick --out results/local
  contend --benchmark_filter='^select/tuned/'    as a plain Google Benchmark program

Exit status: 0 fine; 1 a case failed; 2 the command or its input is wrong.)";

int run_as_google_benchmark(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  register_cases(all_cases(Preset::full), nullptr);
  benchmark::RunSpecifiedBenchmarks();
  release_input();
  benchmark::Shutdown();
  return 0;
}

void add_selection(CLI::App& command, Selection& selection) {
  auto* quick = command.add_flag_callback(
      "--quick", [&] { selection.preset = Preset::quick; }, "The headline cases only");
  command
      .add_flag_callback(
          "--full", [&] { selection.preset = Preset::full; }, "Every case")
      ->excludes(quick);
  command.add_option("--filter", selection.filter, "Only cases whose name matches")
      ->type_name("REGEX");
  command.add_option("--cases", selection.cases_file, "Only the cases named there, one a line")
      ->type_name("FILE");
}

int run_command(int argc, char** argv) {
  CLI::App app("Measures what atomics, locks and waiting cost on this GPU.", "contend");
  app.footer(kExamples);
  app.set_version_flag("--version", std::string("contend ") + build::version);
  app.require_subcommand(1);

  RunOptions options;
  CLI::App& list = *app.add_subcommand("list", "Print case names; needs no GPU");
  add_selection(list, options.selection);

  CLI::App& measure = *app.add_subcommand("run", "Measure, check and write a result file");
  add_selection(measure, options.selection);
  measure.add_option("--device", options.device, "Default: GPU 0 if there is one, else the CPU")
      ->type_name("N|cpu");
  measure.add_option("--label", options.label, "Names the run; default: the device's index");
  measure.add_option("--rounds", options.rounds, "Each runs in fresh processes; default: 3")
      ->check(CLI::Range(1, 1000));
  measure.add_option("--timeout", options.timeout_seconds, "Seconds for a case; default: 60")
      ->check(CLI::Range(0.1, 1e6));
  measure.add_option("--out", options.out, "A .json file, or a folder to name one in")
      ->type_name("FILE_OR_DIR")
      ->required();

  // The supervisor's children. An empty group hides them from the help.
  int device = 0;
  CLI::App& worker = *app.add_subcommand("worker")->group("");
  CLI::App& probe = *app.add_subcommand("probe")->group("");
  for (CLI::App* child : {&worker, &probe}) child->add_option("--device", device);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageStatus;
  }
  if (worker.parsed()) return run_worker(device);
  if (probe.parsed()) return run_probe(device);
  if (measure.parsed()) return run(options);
  for (const Case& one : select_cases(options.selection)) fmt::print("{}\n", one.name);
  return 0;
}

}  // namespace
}  // namespace contend::bench

int main(int argc, char** argv) {
  using namespace contend::bench;
  try {
    if (argc > 1 && std::string_view(argv[1]).starts_with("--benchmark_")) {
      return run_as_google_benchmark(argc, argv);
    }
    return run_command(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "contend: %s\n", error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? kUsageStatus : 1;
  }
}
