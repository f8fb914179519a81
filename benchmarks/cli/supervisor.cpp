#include "cli/supervisor.hpp"

#include <fmt/format.h>

#include "cli/child.hpp"
#include "cli/progress.hpp"
#include "harness/result_file.hpp"

namespace contend::bench {
namespace {

class Supervisor {
 public:
  explicit Supervisor(const Plan& plan)
      : plan_(plan), progress_(plan.cases.size(), plan.rounds), rows_(plan.cases.size()) {}

  std::vector<Json> run() {
    for (round_ = 0; round_ < plan_.rounds; ++round_) {
      for (next_ = 0; next_ < plan_.cases.size() && !interrupted();) run_worker();
    }
    progress_.end();
    std::vector<Json> all;
    for (const auto& rounds : rows_) all.insert(all.end(), rounds.begin(), rounds.end());
    return all;
  }

 private:
  // Gives a worker the rest of the current family. At least one case gets its row.
  void run_worker() {
    const std::size_t first = next_;
    const Family& family = *plan_.cases[first].family;
    std::string names;
    std::size_t end = first;
    for (; end < plan_.cases.size() && plan_.cases[end].family == &family; ++end) {
      names += plan_.cases[end].name + "\n";
    }
    progress_.begin(family.name + (family.processor == Processor::cpu ? " (CPU)" : ""));

    Child worker({"worker", "--device", std::to_string(plan_.device)}, names);
    bool in_case = false;
    while (next_ < end) {
      const auto line = worker.read_line(std::chrono::duration<double>(plan_.timeout_seconds));
      if (!line) break;
      const Json event = Json::parse(*line, nullptr, false);
      if (event.contains("started")) {
        if (event["started"] != plan_.cases[next_].name) {
          throw std::logic_error("a worker ran its cases out of order, at " + *line);
        }
        in_case = true;
      } else if (event.contains("row")) {
        in_case = false;
        record(event["row"]);
      } else {
        progress_.note(*line);  // a kernel's printf, say
      }
    }
    const std::string ending = worker.finish();
    // A worker that left between two cases did so on purpose, after reporting a CUDA error.
    if (!interrupted() && (in_case || next_ == first)) {
      record(failed_result("the worker " + ending));
    }
  }

  void record(const Json& result) {
    const Case& one = plan_.cases[next_];
    rows_[next_++].push_back(make_row(one, round_, plan_.rounds, result));
    if (result.contains("error_message")) {
      progress_.note(
          fmt::format("FAILED {}: {}", one.name, result["error_message"].get<std::string>()));
    }
    progress_.step();
  }

  const Plan& plan_;
  Progress progress_;
  std::vector<std::vector<Json>> rows_;  // by case, then round
  int round_ = 0;
  std::size_t next_ = 0;
};

}  // namespace

std::vector<Json> supervise(const Plan& plan) { return Supervisor(plan).run(); }

}  // namespace contend::bench
