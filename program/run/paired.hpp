// `contend run --against`: this program and another build of it, in alternating rounds on one card.
//
// Both are started as `run --rounds 1`, so the other may be of any release, and neither has an
// advantage. Round r of one side and round r of the other are a pair.
#pragma once

#include <filesystem>

#include "program/run/run.hpp"
#include "program/run/supervisor.hpp"

namespace contend::bench {

struct PairedRun {
  std::filesystem::path path;  // of this program's result file; the other's is `<path>.before`
  Record record;
};

// `context` names the files. They are written after every pair, marked partial until the last.
// Throws UsageError if either program cannot run the selection.
PairedRun run_paired(const RunOptions& options, const Plan& plan, const Json& context);

}  // namespace contend::bench
