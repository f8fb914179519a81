#include "program/run/paired.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>
#include <set>

#include "program/output.hpp"
#include "program/record/journal.hpp"
#include "program/record/result_names.hpp"
#include "program/run/child.hpp"

namespace contend::bench {
namespace {

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "contend-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) cannot_write(name, std::strerror(errno));
    path = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path;
};

// One of the two programs, and its rounds so far.
class Side {
 public:
  Side(const char* title, std::string program, Selection selection, const Plan& plan)
      : title_(title), program_(std::move(program)), selection_(std::move(selection)) {
    for (const Case& one : plan.cases) names_.push_back(one.name);
    if (!selection_.cases_file.empty()) read_names();  // it may be a pipe, which has now been read
  }

  // Adds one round, unless the user interrupts. `resets` has the cases that have reset the device
  // on either side. They are not run again.
  void measure(int round, int rounds, std::vector<std::string> flags,
               std::set<std::string>& resets) {
    if (std::erase_if(names_, [&](const auto& name) { return resets.contains(name); }) > 0)
      read_names();
    if (names_.empty()) return;
    print_message("Round {} of {}, {}.\n", round + 1, rounds, title_);
    const ScratchFolder scratch;
    const std::filesystem::path file = scratch.path / "round.json";
    flags.insert(flags.begin(), {"run", "--rounds=1", fmt::format("--first-round={}", round),
                                 "--out=" + file.string()});
    for (const std::string& flag : selection_.flags()) flags.push_back(flag);
    Child child(flags, fmt::format("{}\n", fmt::join(names_, "\n")), program_);
    while (child.read_line(std::chrono::years(1))) {
    }
    const std::string ending = child.finish();
    if (interrupted()) return;
    if (!std::filesystem::exists(file)) {
      throw UsageError(fmt::format("the program from {} {}, and wrote no result", title_, ending));
    }
    add(read_result_file(file), round, rounds, resets);
  }

  // A case's rounds stand together, as in any result file.
  [[nodiscard]] Record record(const std::string& pair, int rounds, bool whole) const {
    Record record{context_};
    record.context.update({{"rounds", rounds}, {"pair", pair}});
    if (!whole) record.context["partial"] = true;
    for (const std::string& name : order_)
      record.rows.insert(record.rows.end(), rows_.at(name).begin(), rows_.at(name).end());
    return record;
  }

  [[nodiscard]] bool has_begun() const { return !order_.empty(); }

 private:
  // Makes the program read the names of its cases from standard input.
  void read_names() { selection_.cases_file = "/dev/stdin"; }

  void add(Record one_round, int round, int rounds, std::set<std::string>& resets) {
    names_.clear();
    for (Json& row : one_round.rows) {
      const std::string name = row["name"];
      row.update({{"repetition_index", round}, {"repetitions", rounds}});
      if (!rows_.contains(name)) order_.push_back(name);
      rows_[name].push_back(row);
      if (reset_the_device(row)) resets.insert(name);
      if (!is_final(row)) names_.push_back(name);
    }
    if (one_round.partial() && std::ssize(resets) < kMostResets)
      throw UsageError(fmt::format("the program from {} was stopped during a round", title_));
    add_context(one_round.context);
    if (names_.size() < one_round.rows.size()) read_names();
  }

  void add_context(const Json& later) {
    if (context_.is_null()) {
      context_ = later;
      context_.erase("cases_digest");  // so that --resume does not take it up
      return;
    }
    context_["duration_s"] = context_.value("duration_s", 0.0) + later.value("duration_s", 0.0);
    if (later.value("other_processes", 0) > context_.value("other_processes", 0))
      context_["other_processes"] = later["other_processes"];
    for (const Json& reason : later.value("throttle_reasons", Json::array())) {
      Json& reasons = context_["throttle_reasons"];
      if (std::find(reasons.begin(), reasons.end(), reason) == reasons.end())
        reasons.push_back(reason);
    }
  }

  const char* title_;
  std::string program_;
  Selection selection_;
  std::vector<std::string> names_;  // of the next round's cases
  Json context_;
  std::vector<std::string> order_;
  std::map<std::string, std::vector<Json>> rows_;
};

// Such a program would run its whole preset in each round, for nothing to compare.
void require_an_own_case(const RunOptions& options, const Plan& plan) {
  std::vector<std::string> arguments = options.selection.flags();
  arguments.insert(arguments.begin(), "list");
  Child earlier(arguments, "", options.against);
  while (const auto name = earlier.read_line(std::chrono::minutes(1))) {
    const auto same = std::ranges::find(plan.cases, *name, &Case::name);
    if (same != plan.cases.end() && same->strategy->own) return;
  }
  throw UsageError(
      fmt::format("--against {}: that program has none of the selected cases of your "
                  "own strategies, so there is nothing to compare",
                  options.against));
}

std::vector<std::string> common_flags(const RunOptions& options, const Device& device,
                                      const Json& context) {
  std::vector<std::string> flags{"--label=" + context["label"].get<std::string>()};
  if (device.is_gpu() || options.device == "cpu")
    flags.push_back("--device=" + (device.is_gpu() ? device.argument() : "cpu"));
  if (options.timeout_seconds > 0)
    flags.push_back(fmt::format("--timeout={}", options.timeout_seconds));
  return flags;
}

}  // namespace

PairedRun run_paired(const RunOptions& options, const Plan& plan, const Json& context) {
  if (!std::filesystem::is_regular_file(options.against) ||
      access(options.against.c_str(), X_OK) != 0)
    throw UsageError(fmt::format("--against {}: that is not a program", options.against));
  const auto is_own = [](const Case& one) { return one.strategy->own; };
  if (options.selection.only_own() && std::ranges::any_of(plan.cases, is_own))
    require_an_own_case(options, plan);
  const bool named = names_a_file(options.out);
  if (named) make_folder_for(options.out);
  PairedRun run{named ? std::filesystem::path(options.out) : reserve_name(options.out, context),
                {context}};
  // Not *.json, so that nothing takes it for the newest run.
  const std::filesystem::path path_before = run.path.string() + ".before";
  require_ours(run.path);
  require_ours(path_before);
  const Journal claim(run.path);

  std::array sides{Side("before", options.against, options.selection, plan),
                   Side("after", kThisProgram, options.selection, plan)};
  const std::vector<std::string> flags = common_flags(options, plan.device, context);
  std::random_device random;
  const std::string pair = fmt::format("{:08x}{:08x}", random(), random());
  const int rounds = plan.rounds;
  catch_interrupts();
  std::set<std::string> resets;
  const auto device_is_sound = [&] { return std::ssize(resets) < kMostResets; };
  for (int round = 0; round < rounds && device_is_sound(); ++round) {
    // Each goes first in turn, so that a steady drift cancels.
    for (const int side : {round % 2, 1 - round % 2}) {
      if (!interrupted() && device_is_sound()) sides.at(side).measure(round, rounds, flags, resets);
    }
    if (interrupted() || !sides[1].has_begun()) break;
    const bool whole = round + 1 == rounds && device_is_sound();
    write_result_file(path_before, sides[0].record(pair, rounds, whole));
    write_result_file(run.path, run.record = sides[1].record(pair, rounds, whole));
  }
  return run;
}

}  // namespace contend::bench
