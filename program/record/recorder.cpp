#include "program/record/recorder.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "program/output.hpp"
#include "program/record/result_names.hpp"
#include "program/record/resume.hpp"

namespace contend::bench {
namespace {

namespace fs = std::filesystem;

fs::path beside(fs::path path) { return path.replace_extension(".partial.json"); }

// The newest run that is this very one, whole or not, so that a fleet's finished cards are left
// alone. Failing that, the newest unfinished one of this label, which will then be refused.
std::optional<fs::path> run_to_resume(const fs::path& folder, const Json& context,
                                      const Plan& plan) {
  std::optional<fs::path> unfinished;
  for (const fs::path& path : earlier_names(folder, context)) {
    std::optional<Record> earlier = Journal::peek(path);
    if (!earlier && !holds_nothing(path)) earlier = read_result_file(path);
    if (!earlier || earlier->context["label"] != context["label"]) continue;
    if (why_not_resume(*earlier, context, plan).empty()) return path;
    if (earlier->partial() && !unfinished) unfinished = path;
  }
  return unfinished;
}

fs::path choose_path(const fs::path& out, const Json& context, const Plan& plan, bool resume) {
  if (!names_a_file(out)) {
    const auto earlier = resume ? run_to_resume(out, context, plan) : std::nullopt;
    return earlier ? *earlier : reserve_name(out, context);
  }
  if (out.stem().extension() == ".partial") {
    const fs::path whole = (out.parent_path() / out.stem()).replace_extension(".json");
    throw UsageError(fmt::format("{} holds the unfinished run of {}, so give that as --out",
                                 out.string(), whole.string()));
  }
  make_folder_for(out);
  return out;
}

// Whether `path` is free, or holds only an earlier part of this very run.
bool may_take_part_of(const Record& record, const fs::path& path) {
  if (holds_nothing(path)) return true;
  try {
    const Record held = read_result_file(path);
    return held.partial() &&
           held.context.value("card_digest", Json()) == record.context["card_digest"];
  } catch (const UsageError&) {
    return false;
  }
}

}  // namespace

Recorder::Recorder(const fs::path& out, Json context, const Plan& plan, bool resume)
    : plan_(plan),
      record_{mark_unfinished(std::move(context), plan)},
      path_(choose_path(out, record_.context, plan, resume)),
      journal_(path_) {
  require_ours(path_);
  // This name is only ever given to an unfinished run, which this one may replace or remove.
  if (const auto held = require_ours(beside(path_)); held && !held->partial())
    refuse_to_replace(beside(path_));
  if (!resume || !take_up_earlier_run()) journal_.start(record_);
}

bool Recorder::take_up_earlier_run() {
  // Each of these, where it exists, is later than the next.
  std::optional<Record> earlier = journal_.recover();
  const bool in_journal = earlier.has_value();
  for (const fs::path& path : {beside(path_), path_}) {
    if (!earlier && !holds_nothing(path)) earlier = read_result_file(path);
  }
  if (!earlier) {
    print_message("There is nothing to resume, so this is a new run.\n");
    return false;
  }
  if (const std::string why = why_not_resume(*earlier, record_.context, plan_); !why.empty()) {
    throw UsageError(fmt::format("cannot resume {}: {}", path_.string(), why));
  }
  record_ = std::move(*earlier);
  if (!record_.partial()) return true;
  if (!in_journal) journal_.start(record_);
  const Json count = {{"resumed", record_.context.value("resumed", 0) + 1}};
  record_.context.update(count);
  journal_.update_context(count);
  print_message("Resuming: {} of {} rows are done.\n", record_.rows.size(), plan_.rows());
  return true;
}

fs::path Recorder::run() {
  if (!record_.partial()) {
    print_message("The run is already complete.\n");
    return path_;
  }
  fs::path written = path_;
  try {
    supervise(plan_, record_, &journal_);
    if (record_.rows.size() == plan_.rows()) record_.context.erase("partial");
    if (record_.partial() && !may_take_part_of(record_, path_)) written = beside(path_);
    write_result_file(written, record_);
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{}\nThe rows so far are in {}, and --resume continues from there.",
                    error.what(), Journal::path_for(path_).string()));
  }
  std::error_code ignored;
  if (written == path_) fs::remove(beside(path_), ignored);  // this run has superseded it
  journal_.clear();
  return written;
}

}  // namespace contend::bench
