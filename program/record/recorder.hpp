// Takes a run from `--out` to its result file, so that no row is lost on the way.
#pragma once

#include <filesystem>

#include "program/record/journal.hpp"
#include "program/run/supervisor.hpp"

namespace contend::bench {

class Recorder {
 public:
  // Claims a result file: `out` itself if it ends in .json, and else a name in that folder. With
  // `resume` it takes up what an earlier run left there. Throws UsageError if it cannot.
  Recorder(const std::filesystem::path& out, Json context, const Plan& plan, bool resume);

  // Measures what is missing, writes the file and returns its path. A partial run that would
  // replace another goes to `<name>.partial.json`.
  std::filesystem::path run();

  [[nodiscard]] const Record& record() const { return record_; }

 private:
  bool take_up_earlier_run();

  const Plan& plan_;
  Record record_;
  std::filesystem::path path_;
  Journal journal_;
};

}  // namespace contend::bench
