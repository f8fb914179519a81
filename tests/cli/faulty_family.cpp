// A family whose cases really fail, each between two that do not.
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "harness/family.hpp"

namespace contend::bench {
namespace {

struct Faulty : Workload {
  explicit Faulty(const Axes& axes) : fault(axes.text("fault")) {
    items = 1;
    timing = Timing::host;
    if (fault == "skip") throw Skip("this machine lacks a thing");
  }

  void reset() override { value = 0; }
  Check verify() override {
    Check check = check_figure("the value", value, 1);
    check.counters["pid"] = getpid();
    return check;
  }

  std::string fault;
  int value = 0;
};

// Lets a test act at a known point of a run: it makes the file `hold`, and waits for `waiting`.
void wait_while_held() {
  if (!std::filesystem::exists("hold")) return;
  std::ofstream("waiting") << getpid();
  for (int nap = 0; nap < 6000 && std::filesystem::exists("hold"); ++nap) usleep(10'000);
}

Launch misbehave(Faulty& w) {
  return {[&w] {
    if (w.fault == "killed") raise(SIGKILL);
    if (w.fault == "exit") _exit(0);
    if (w.fault == "hang") sleep(600);
    if (w.fault == "held") wait_while_held();
    w.value = w.fault == "wrong" ? 2 : 1;
  }};
}

Launch behave(Faulty& w) {
  return {[&w] { w.value = 1; }};
}

const auto declared =
    Declare<Faulty>({.name = "faulty",
                     .question = "Does a fault cost one case?",
                     .unit = "us",
                     .item = "item",
                     .peer = "before",
                     .processor = Processor::cpu})
        .strategy({"before", "Right"}, behave)
        .strategy({"faulty", "Fails as the axis says"}, misbehave)
        .strategy({"after", "Right"}, behave)
        .sweep({"Faults", Preset::quick,
                cross({{"fault", {"wrong", "killed", "exit", "hang", "skip", "none", "held"}}})});

}  // namespace
}  // namespace contend::bench
