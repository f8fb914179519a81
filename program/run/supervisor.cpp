#include "program/run/supervisor.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "harness/backend.hpp"
#include "program/output.hpp"
#include "program/run/child.hpp"
#include "program/run/progress.hpp"

namespace contend::bench {
namespace {

// A user's kernel that hangs often does so on every input, so its limit is the shorter.
constexpr double kTimeoutSeconds = 60;
constexpr double kOwnTimeoutSeconds = 20;

class Supervisor {
 public:
  Supervisor(const Plan& plan, Record& record, const Journal* journal)
      : plan_(plan),
        record_(record),
        journal_(journal),
        progress_(plan.cases.size(), plan.rounds, record.rows.size()),
        earlier_seconds_(record.context.value("duration_s", 0.0)) {
    for (Json& row : record.rows) rows_[row["name"]].push_back(std::move(row));
    record.rows.clear();
    if (plan.device.is_gpu()) watch_ = backend_for(Processor::gpu)->watch(plan.device.bus_id);
  }

  void run() {
    if (plan_.device.facts.contains("mig")) {
      progress_.note("Warning: this is a MIG slice, so its times are not those of the whole GPU.");
    }
    take_stock();
    for (round_ = 0; round_ < plan_.rounds; ++round_) {
      if (goes_on()) pass_over_cases();
      for (auto cases = next_batch(); !cases.empty() && goes_on(); cases = next_batch()) {
        run_worker(cases);
        take_stock();
      }
    }
    erase_status();
    for (const Case& one : plan_.cases) {
      for (Json& row : rows_[one.name]) record_.rows.push_back(std::move(row));
    }
  }

 private:
  [[nodiscard]] bool goes_on() const { return !interrupted() && resets_ < kMostResets; }

  // Gives this round's row to the cases that need no worker to tell their outcome.
  void pass_over_cases() {
    for (const Case& one : plan_.cases) {
      const std::vector<Json>& rows = rows_[one.name];
      if (std::ssize(rows) != round_) continue;
      if (!one.refusal.empty()) {
        add_row(one, skipped_result(one.refusal));
      } else if (!rows.empty() && is_final(rows.back())) {
        Json again = rows.back();
        again.erase("repetition_index");
        add_row(one, again);
      }
    }
  }

  [[nodiscard]] std::chrono::duration<double> patience_for(const Case& one) const {
    const double usual = one.strategy->own ? kOwnTimeoutSeconds : kTimeoutSeconds;
    return std::chrono::duration<double>(plan_.timeout_seconds > 0 ? plan_.timeout_seconds : usual);
  }

  // The first family's cases that lack this round.
  std::vector<const Case*> next_batch() {
    std::vector<const Case*> cases;
    for (const Case& one : plan_.cases) {
      if (!cases.empty() && one.family != cases.front()->family) break;
      if (std::ssize(rows_[one.name]) <= round_) cases.push_back(&one);
    }
    return cases;
  }

  // At least one of the cases gets its row, unless the user interrupts.
  void run_worker(const std::vector<const Case*>& cases) {
    const Family& family = *cases.front()->family;
    progress_.begin(family.name + (family.processor == Processor::cpu ? " (CPU)" : ""));
    std::string names;
    for (const Case* one : cases) names += one->name + "\n";
    std::vector<std::string> arguments{"worker", "--device", plan_.device.argument(), "--round",
                                       std::to_string(plan_.first_round + round_)};
    arguments.insert(arguments.end(), plan_.worker_arguments.begin(), plan_.worker_arguments.end());

    Child worker(arguments, names);
    std::size_t next = 0;
    bool in_case = false;
    while (next < cases.size()) {
      const auto line = worker.read_line(patience_for(*cases[next]));
      if (!line) break;
      if (line->empty()) continue;
      const Json event = Json::parse(*line, nullptr, false);
      if (event.contains("started")) {
        if (event["started"] != cases[next]->name) {
          throw std::logic_error("a worker ran its cases out of order, at " + *line);
        }
        in_case = true;
      } else if (event.contains("row")) {
        in_case = false;
        resets_ += reset_the_device(event["row"]) ? 1 : 0;
        add_row(*cases[next++], event["row"]);
      } else {
        progress_.note(*line);  // a kernel's printf, say
      }
    }
    const std::string ending = worker.finish();
    // A worker that left between two cases did so on purpose, after reporting a DeviceError.
    if (!interrupted() && (in_case || next == 0)) {
      Json failure = failed_result("the worker " + ending);
      // Some Vulkan drivers end the process when the GPU is reset, in place of returning an error.
      const bool on_vulkan = family.backend == "vulkan";
      if (on_vulkan && ending.starts_with("crashed")) {
        failure["device_reset"] = 1;
        ++resets_;
      }
      add_row(*cases[next], failure);
    }
  }

  void add_row(const Case& one, const Json& result) {
    const Json& row = rows_[one.name].emplace_back(make_row(one, round_, plan_.rounds, result));
    if (journal_ != nullptr) journal_->add_row(row);
    if (result.contains("error_message")) {
      progress_.note(
          fmt::format("FAILED {}: {}", one.name, result["error_message"].get<std::string>()));
    }
    // Only then, so that the driver is not asked while a case is timed on a healthy card.
    if (watch_ && result.contains("throttled")) warn(watch_->look_for_throttling(record_.context));
    progress_.step();
  }

  // Between workers.
  void take_stock() {
    Json changes = {{"duration_s", std::round((earlier_seconds_ + progress_.seconds()) * 10) / 10}};
    record_.context.update(changes);
    if (watch_) warn(watch_->look_while_idle(record_.context));
    for (const char* field : {"other_processes", "throttle_reasons"}) {
      if (record_.context.contains(field)) changes[field] = record_.context[field];
    }
    if (journal_ != nullptr) journal_->update_context(changes);
  }

  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) progress_.note(warning);
  }

  const Plan& plan_;
  Record& record_;
  const Journal* journal_;
  Progress progress_;
  double earlier_seconds_;
  std::unique_ptr<Watch> watch_;
  std::map<std::string, std::vector<Json>> rows_;  // by case, then round
  int round_ = 0;
  int resets_ = 0;
};

}  // namespace

bool reset_the_device(const Json& row) { return row.contains("device_reset"); }

bool is_final(const Json& row) {
  return reset_the_device(row) ||
         row.value("error_message", "").starts_with("the worker timed out");
}

void supervise(const Plan& plan, Record& record, const Journal* journal) {
  catch_interrupts();
  Supervisor(plan, record, journal).run();
}

}  // namespace contend::bench
