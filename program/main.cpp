// The `contend` program: its commands and flags.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <string_view>

#include "harness/fixture.hpp"
#include "harness/own.hpp"
#include "harness/shared_keys.hpp"
#include "program/advise/advise.hpp"
#include "program/output.hpp"
#include "program/profile/profile.hpp"
#include "program/record/build_info.hpp"
#include "program/run/devices.hpp"
#include "program/run/run.hpp"
#include "program/run/worker.hpp"

namespace contend::bench {
namespace {

constexpr int kUsageStatus = 2;

constexpr const char* kExamples = R"(Examples:
  contend devices
  contend list --filter '^histogram/cub/'
  contend run --quick --out results/local
  contend advise keys.npy
  contend profile -- ./app
  contend --benchmark_filter='^select/tuned/'    as a plain Google Benchmark program

Exit status: 0 success; 1 a case failed; 2 the command or its input is wrong.)";

constexpr const char* kRunExamples = R"(Examples:
  contend run --filter '^mutex/' --out mutex.json
  contend run --filter '^histogram/' --set bins=1000,50257 --set n=5000000 --out runs
  contend run --against old-build/contend --out runs
  contend run --device all --label node7 --out runs
  contend run --device all --label node7 --out runs --resume)";

constexpr const char* kAdviseExamples = R"(Examples:
  contend advise pixels.npy
  contend advise edges.csv --column target --job scatter --type f64
  contend advise tokens.npy --job rows --width 768 --type bf16
  contend advise labels.npy --ignore -100
  contend advise hashes.bin --dtype u64 --renumber --profile-only --json)";

constexpr const char* kProfileExamples = R"(Examples:
  contend profile -- ./app --size 1000
  contend profile --kernel 'backward' --out profile.json -- python train.py

The report goes to standard error, and the exit status is the program's.
For source lines, compile with -lineinfo.)";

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
      "--quick", [&] { selection.preset = Preset::quick; }, "Select only the headline cases");
  auto* full = command.add_flag_callback(
      "--full", [&] { selection.preset = Preset::full; }, "Select every case");
  auto* standard = command.add_flag_callback(
      "--default", [&] { selection.preset = Preset::standard; },
      "Select the default cases, also on a slow device that would get --small");
  full->excludes(quick);
  standard->excludes(quick, full);
  command
      .add_flag("--small", selection.small, "Use small inputs, for integrated and software devices")
      ->excludes(quick, standard, full);
  command.add_option("--filter", selection.filter, "Select only cases whose name contains a match")
      ->type_name("REGEX");
  command
      .add_option("--cases", selection.cases_file,
                  "Select only the cases that FILE names, one per line")
      ->type_name("FILE");
  command
      .add_option("--set", selection.settings,
                  "Replace the values of an input parameter (an axis), such as bins")
      ->type_name("AXIS=VALUE[,VALUE...]")
      ->allow_extra_args(false);
  command.add_flag(
      "--all-cases", selection.all_cases,
      "Select all cases, not only your own strategies and those they are compared with");
}

CLI::App& add_run(CLI::App& app, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Measure, check and write a result file");
  command.footer(kRunExamples);
  add_selection(command, options.selection);
  command
      .add_option("--device", options.device,
                  "The device to measure; default: CUDA's GPU 0, else a Vulkan GPU, else the CPU")
      ->type_name("N|vulkan:N|all|cpu");
  command.add_option("--label", options.label, "A name for the run; default: the device's index");
  command
      .add_option("--rounds", options.rounds,
                  "How many times to measure each case, in new processes; default: 3, or 2 with "
                  "--quick, or 6 with --against")
      ->check(CLI::Range(1, 1000));
  command
      .add_option("--timeout", options.timeout_seconds,
                  "The time limit per case, in seconds; default: 60, or 20 for your own strategies")
      ->check(CLI::Range(0.1, 1e6))
      ->check([](const std::string& text) {  // a range lets NaN through
        return std::isnan(std::strtod(text.c_str(), nullptr)) ? text + " is not a number" : "";
      });
  auto* resume =
      command.add_flag("--resume", options.resume, "Finish the interrupted run that --out names");
  command
      .add_option("--against", options.against,
                  "An earlier build to compare with; the two programs alternate rounds")
      ->type_name("PROGRAM")
      ->excludes(resume);
  // With it, --against gives both programs the placements of the same round.
  command.add_option("--first-round", options.first_round)->check(CLI::Range(0, 1000))->group("");
  command.add_option("--out", options.out, "The result file (.json), or a folder to create it in")
      ->type_name("FILE_OR_DIR")
      ->required();
  return command;
}

CLI::App& add_advise(CLI::App& app, AdviseOptions& options) {
  CLI::App& command = *app.add_subcommand("advise", "Find the fastest strategy for your own keys");
  command.footer(kAdviseExamples);
  command
      .add_option("FILE", options.keys.path,
                  "The keys: .npy, text, CSV, or raw binary with --dtype")
      ->required();
  command.add_option("--job", options.job, "The operation to measure; default: histogram")
      ->check(CLI::IsMember({"histogram", "scatter", "rows"}));
  command
      .add_option("--type", options.type,
                  "The type of the values, for --job scatter or rows; default: f32")
      ->check(CLI::IsMember({"f16", "bf16", "f32", "f64", "i32", "u32", "i64", "u64"}));
  command.add_option_function<std::int64_t>(
      "--width", [&](std::int64_t width) { options.width = width; },
      "The number of values in a row, for --job rows");
  command.add_option_function<std::int64_t>(
      "--bins", [&](std::int64_t bins) { options.keys.bins = bins; },
      "The number of output bins; default: the greatest key plus one");
  command.add_option("--column", options.keys.column,
                     "The column with the keys: its name, or its number counting from 1");
  command.add_option("--dtype", options.keys.dtype,
                     "The type of the keys in a raw binary file: u8, i32, >u2 and so on");
  command.add_option("--ignore", options.keys.ignore, "Leave out a padding key; may be repeated")
      ->type_name("KEY")
      ->allow_extra_args(false);  // or it would take a FILE that follows it
  command.add_flag("--renumber", options.keys.renumber,
                   "Map sparse or negative keys to dense ones");
  auto* profile_only = command.add_flag("--profile-only", options.profile_only,
                                        "Print statistics of the keys, and measure nothing");
  command.add_flag("--json", options.json, "Print the answer as JSON");
  command.add_option("--device", options.device, "The GPU to measure; default: 0")
      ->type_name("N")
      ->check(CLI::Range(0, 1023).description(""));
  command.add_option("--out", options.out, "Also write a result file")
      ->type_name("FILE")
      ->excludes(profile_only);
  return command;
}

CLI::App& add_profile(CLI::App& app, ProfileOptions& options) {
  CLI::App& command = *app.add_subcommand("profile", "Find the costly atomics in your own program");
  command.footer(kProfileExamples);
  command.add_option("PROGRAM", options.command, "The program to run, and its arguments, after --")
      ->required();
  command.add_option("--kernel", options.kernel, "Trace only kernels whose name contains a match")
      ->type_name("REGEX");
  command.add_option("--out", options.out, "Also write the whole profile as JSON")
      ->type_name("FILE.json");
  command.add_flag(
      "--time", options.time,
      "Run the program a second time, to time kernels that it launches only once, or in a graph");
  command
      .add_option("--costs", options.costs,
                  "The run to take the costs of atomics from; default: the newest of this GPU "
                  "model in results/local, else a published one")
      ->type_name("FILE_OR_DIR");
  command.positionals_at_end();
  return command;
}

void list_cases(const Selection& selection, const std::string& device) {
  if (device != "cpu" && device != "all") use_backend_of(device);
  std::vector<Case> cases = select_cases(selection);
  if (device == "cpu") keep_cpu_cases(cases, Device{}.no_gpu_reason());
  for (const Case& one : cases) print_output(one.name + "\n");
}

int run_command(int argc, char** argv) {
  CLI::App app("Measures what atomics, locks and waiting cost on this GPU.", "contend");
  app.set_version_flag("--version", std::string("contend ") + build::version);
  app.require_subcommand(1);

  RunOptions run_options;
  CLI::App& list = *app.add_subcommand("list", "Print case names; needs no GPU");
  list.footer("Example:\n  contend list --full --filter '^mutex/' > names.txt");
  add_selection(list, run_options.selection);
  std::string device = "0";
  list.add_option("--device", device, "Print the cases of this device's back end; default: CUDA")
      ->type_name("N|vulkan:N|all|cpu");
  bool devices_as_json = false;
  CLI::App& devices = *app.add_subcommand("devices", "Print the devices that --device can name");
  devices.add_flag("--json", devices_as_json, "Print them as JSON, with their properties");
  const CLI::App& measuring = add_run(app, run_options);
  AdviseOptions advise_options;
  const CLI::App& advising = add_advise(app, advise_options);
  ProfileOptions profile_options;
  const CLI::App& profiling = add_profile(app, profile_options);

  // The supervisor's children. An empty group hides them from the help.
  unsigned round = 0;
  CLI::App& worker = *app.add_subcommand("worker")->group("");
  worker.add_option("--round", round);
  worker.add_option("--keys", shared_keys.file);
  worker.add_option("--key-bytes", shared_keys.key_bytes);
  CLI::App& probe = *app.add_subcommand("probe")->group("");
  const CLI::Option& speed = *probe.add_flag("--speed");
  for (CLI::App* child : {&worker, &probe}) child->add_option("--device", device);
  app.footer(kExamples);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::ostringstream text;
    if (app.exit(error, text, text) != 0) {
      print_message("{}", text.str());
      return kUsageStatus;
    }
    print_output(text.str());
    return 0;
  }
  if (worker.parsed()) return run_worker(use_backend_of(device), round);
  if (probe.parsed()) return (speed ? run_speed_probe : run_probe)(use_backend_of(device));
  if (measuring.parsed()) return run(run_options);
  if (advising.parsed()) return advise(advise_options);
  if (profiling.parsed()) return profile_program(profile_options);
  if (devices.parsed()) print_devices(devices_as_json);
  if (list.parsed()) list_cases(run_options.selection, device);
  return 0;
}

}  // namespace
}  // namespace contend::bench

int main(int argc, char** argv) {
  using namespace contend::bench;
  reserve_standard_streams();
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file sizes is an error with a message
  try {
    finish_declarations();
    if (argc > 1 && std::string_view(argv[1]).starts_with("--benchmark_")) {
      return run_as_google_benchmark(argc, argv);
    }
    return run_command(argc, argv);
  } catch (const std::exception& error) {
    print_message("contend: {}\n", error.what());
    const bool wrong_input = dynamic_cast<const UsageError*>(&error) != nullptr ||
                             dynamic_cast<const BadDeclaration*>(&error) != nullptr;
    return wrong_input ? kUsageStatus : 1;
  }
}
