#include "harness/fixture.hpp"

#include <benchmark/benchmark.h>

#include <cmath>
#include <memory>
#include <utility>

#include "harness/backend.hpp"

namespace contend::bench {
namespace {

// One input lives at a time, and stays for the next strategy.
std::string input_name;
std::unique_ptr<Workload> input;

Workload& input_for(const Case& one, Backend& backend) {
  const std::string name = one.family->name + one.axes.path();
  if (name != input_name) input.reset();
  backend.begin_case();
  if (!input) {
    input = one.family->build(one.axes);
    input_name = name;
  }
  return *input;
}

const char* timing_name(Timing timing) {
  if (timing == Timing::host) return "host";
  return timing == Timing::gated ? "gated" : "end_to_end";
}

// Google Benchmark has skips from 1.8. Before that, an error is the only way to give a reason.
template <class State>
void skip(State& state, const std::string& reason) {
  if constexpr (requires { state.SkipWithMessage(reason); }) {
    state.SkipWithMessage(reason);
  } else {
    state.SkipWithError(("skipped: " + reason).c_str());
  }
}

// Google Benchmark takes ownership: by a plain pointer, and from 1.9.2 by a unique one.
template <class Fixture>
auto* hand_over(std::unique_ptr<Fixture> fixture) {
  using benchmark::internal::RegisterBenchmarkInternal;
  if constexpr (requires { RegisterBenchmarkInternal(fixture.get()); }) {
    return RegisterBenchmarkInternal(fixture.release());
  } else {
    return RegisterBenchmarkInternal(std::move(fixture));
  }
}

class CaseFixture : public benchmark::Fixture {
 public:
  CaseFixture(Case one, Observer* observer) : case_(std::move(one)), observer_(observer) {
    Name(case_.name);
  }

 protected:
  void BenchmarkCase(benchmark::State& state) override {
    if (observer_ != nullptr) observer_->started(case_);
    Outcome outcome;
    try {
      outcome = run(state);
    } catch (const Skip& reason) {
      outcome = {Outcome::Status::skipped, reason.what()};
      skip(state, outcome.message);
    } catch (const std::exception& error) {
      const bool lost = dynamic_cast<const DeviceError*>(&error) != nullptr;
      const bool reset = dynamic_cast<const DeviceReset*>(&error) != nullptr;
      outcome = {Outcome::Status::failed, error.what(), lost, reset};
      state.SkipWithError(error.what());
      release_input();  // a wrong strategy may have overwritten it
    }
    if (observer_ != nullptr) observer_->finished(outcome);
  }

 private:
  Outcome run(benchmark::State& state) const {
    Backend* backend = backend_for(case_.family->processor);
    if (backend == nullptr) throw Skip("this program was built with no back end for it");
    Stopwatch& stopwatch = backend->stopwatch();
    Workload& workload = input_for(case_, *backend);
    if (case_.strategy->own && !case_.strategy->takes(&workload))
      throw Skip("takes another kind of input");
    Launch launch = case_.strategy->prepare(workload);
    if (case_.strategy->own) launch = backend->guarded(std::move(launch), workload);
    const Measurement result = measure(workload, launch, stopwatch);

    while (state.KeepRunning()) state.SetIterationTime(result.seconds);
    state.SetItemsProcessed(workload.items);
    if (workload.bytes > 0) state.SetBytesProcessed(workload.bytes);

    const auto count = [&](const std::string& name, auto value) {
      state.counters[name] = static_cast<double>(value);
    };
    for (const auto& [name, value] : result.counters) count(name, value);
    // A demonstration that went wrong is no failure, and no right answer either.
    if (!went_wrong(result.counters)) count("verified", 1);
    count("samples", result.samples);
    count("temp_bytes", launch.temp_bytes);
    count("contenders",
          workload.contenders > 0 ? workload.contenders : result.shape.grid * result.shape.block);
    for (const auto& [name, value] : backend->counters(*case_.family, workload, result))
      count(name, value);
    if (result.placements > 0) {
      count("placements", result.placements);
      count("placement_spread", std::round(result.placement_spread * 1e4) / 1e4);
      if (workload.method > 0) count("method", workload.method);
    } else {
      count("method", 1);  // unchanged since that method, so still comparable
    }
    // Written as 0 too where a reader would otherwise assume it.
    if (result.times_host || workload.timing == Timing::end_to_end)
      count("times_host", result.times_host);
    if (launch.depends_on_card) count("depends_on_card", 1);
    if (result.pieces > 1) count("pieces", result.pieces);
    if (result.throttled) count("throttled", 1);
    if (case_.strategy->role == Role::reference) count("reference", 1);

    const std::string cache = workload.cache == Cache::cold ? "cold" : "warm";
    state.SetLabel(case_.family->processor == Processor::gpu ? cache + " L2" : "CPU");
    return {.conditions = {{"cache", cache}, {"timing", timing_name(workload.timing)}},
            .detail = result.detail};
  }

  Case case_;
  Observer* observer_;
};

}  // namespace

void register_cases(const std::vector<Case>& cases, Observer* observer) {
  for (const Case& one : cases) {
    hand_over(std::make_unique<CaseFixture>(one, observer))
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
}

void release_input() { input.reset(); }

}  // namespace contend::bench
