// A family whose kernels really fail, each between two that do not.
#include "harness/cuda/launch.cuh"
#include "harness/family.hpp"
#include "support/spin_guard.cuh"

namespace contend::bench {
namespace {

__global__ void store(u32* word, u32 value) { *word = value; }

__global__ void trap() { __trap(); }

__global__ void wait_for_nobody(u32* word, SpinLimit limit) {
  spin_until(limit, [=] { return *static_cast<volatile u32*>(word) != 0; });
  *word = 1;
}

struct FaultyGpu : Workload {
  explicit FaultyGpu(const Axes& axes) : fault(axes.text("fault")) { items = 1; }

  void reset() override {
    word.clear();
    guard.reset();
  }
  Check verify() override { return guard.unless_gave_up(check_figure("the word", word.at(0), 1)); }

  std::string fault;
  DeviceArray<u32> word{1};
  SpinGuard guard;
};

Launch behave(FaultyGpu& w) {
  return {[&w] { launch(store, {1, 1}, w.word.data(), 1); }};
}

Launch misbehave(FaultyGpu& w) {
  if (w.fault == "memory") DeviceArray<char>(i64{1} << 46).clear();
  return {[&w] {
    if (w.fault == "wrong") launch(store, {1, 1}, w.word.data(), 2);
    if (w.fault == "trap") launch(trap, {1, 1});
    if (w.fault == "address") launch(store, {1, 1}, nullptr, 1);
    if (w.fault == "deadline") {
      launch(wait_for_nobody, {1, 1}, w.word.data(), w.guard.limit(SpinGuard::kShortNs));
    }
  }};
}

const auto declared =
    Declare<FaultyGpu>({.name = "faulty_gpu",
                        .question = "Does a kernel's fault cost one case?",
                        .unit = "us",
                        .item = "item",
                        .peer = "before"})
        .strategy({"before", "Right"}, behave)
        .strategy({"faulty", "Fails as the axis says"}, misbehave)
        .strategy({"after", "Right"}, behave)
        .sweep({"Faults", Preset::quick,
                cross({{"fault", {"wrong", "trap", "address", "deadline", "memory"}}})});

}  // namespace
}  // namespace contend::bench
