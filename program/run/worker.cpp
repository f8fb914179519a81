#include "program/run/worker.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

#include "harness/backend.hpp"
#include "harness/fixture.hpp"
#include "program/record/result_file.hpp"

namespace contend::bench {
namespace {

void send(const Json& event) { std::cout << one_line(event) << std::endl; }

// Whole numbers stay exact. Seven digits of the rest are more than any timer here resolves.
Json compact(double value) {
  constexpr double kLargestExact = 9e15;
  if (!std::isfinite(value)) return nullptr;
  if (value == std::floor(value) && std::abs(value) < kLargestExact) {
    return static_cast<std::int64_t>(value);
  }
  return std::stod(fmt::format("{:.7g}", value));
}

Json compact(const std::string& text) { return text; }

template <class Item>
Json compact(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(compact(item));
  return list;
}

class EventReporter : public benchmark::BenchmarkReporter, public Observer {
 public:
  void started(const Case& one) override { send({{"started", one.name}}); }
  void finished(const Outcome& outcome) override { outcome_ = outcome; }

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    std::cout << '\n';  // ends a line that a strategy has printed
    for (const Run& run : runs) send({{"row", result_of(run)}});
    if (outcome_.device_lost) std::_Exit(1);
  }

 private:
  [[nodiscard]] Json result_of(const Run& run) const {
    if (outcome_.status == Outcome::Status::failed) {
      Json failure = failed_result(outcome_.message);
      if (outcome_.device_reset) failure["device_reset"] = 1;
      return failure;
    }
    if (outcome_.status == Outcome::Status::skipped) return skipped_result(outcome_.message);
    Json result = {{"real_time", compact(run.GetAdjustedRealTime())}};
    for (const auto& [name, counter] : run.counters) result[name] = compact(counter.value);
    for (const auto& [name, text] : outcome_.conditions) result[name] = text;
    for (const auto& [name, value] : outcome_.detail) {
      result["detail"][name] = std::visit([](const auto& held) { return compact(held); }, value);
    }
    return result;
  }

  Outcome outcome_;
};

// Google Benchmark takes defaults from variables such as BENCHMARK_FILTER, which would change what
// a worker runs. Flags override them.
void pin_benchmark_flags() {
  std::vector<std::string> flags{"contend",
                                 "--benchmark_filter=.",
                                 "--benchmark_repetitions=1",
                                 "--benchmark_min_warmup_time=0",
                                 "--benchmark_list_tests=false",
                                 "--benchmark_enable_random_interleaving=false",
                                 "--benchmark_out="};
  std::vector<char*> argv;
  argv.reserve(flags.size());
  for (std::string& flag : flags) argv.push_back(flag.data());
  argv[0] = const_cast<char*>("contend");  // Google Benchmark keeps this pointer
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
}

}  // namespace

int run_worker(int device, unsigned round) {
  if (Backend* backend = backend_for(Processor::gpu)) backend->use(device, round);
  pin_benchmark_flags();
  EventReporter reporter;
  std::vector<Case> cases;
  for (std::string name; std::getline(std::cin, name);) cases.push_back(parse_case(name));
  register_cases(cases, &reporter);
  benchmark::RunSpecifiedBenchmarks(&reporter);
  release_input();
  return 0;
}

int run_speed_probe(int device) try {
  Backend& backend = *backend_for(Processor::gpu);
  backend.use(device, 0);
  send({{"facts", {{"bytes_per_second", backend.stopwatch().bytes_per_second()}}}});
  return 0;
} catch (const DeviceReset&) {
  send({{"facts", {{"device_reset", 1}}}});
  std::_Exit(1);
}

int run_probe(int device) {
  Backend* backend = backend_for(Processor::gpu);
  const Json none = {{"no_gpu_reason", "this build has no CUDA, and so no GPU cases"}};
  send(backend != nullptr ? backend->probe(device) : Json{{"facts", none}, {"device_count", 0}});
  return 0;
}

}  // namespace contend::bench
