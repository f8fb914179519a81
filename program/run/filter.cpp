// Matches the names of cases against a user's regular expression, in bounded time.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <regex>

#include "program/output.hpp"
#include "program/record/file.hpp"
#include "program/run/selection.hpp"

namespace contend::bench {
namespace {

std::regex compile_filter(const std::string& filter) {
  std::regex backtracking(filter);
  // A leading [^]* makes one pass over a name try every start. libstdc++ would then misjudge ^ and
  // \b at the start of a look-ahead.
  const bool looks_ahead = filter.find("(?=") != filter.npos || filter.find("(?!") != filter.npos;
  try {
    // This engine of libstdc++ follows all alternatives at once, so it never backtracks.
    return std::regex(
        looks_ahead ? filter : "^[^]*(?:" + filter + ")",
        std::regex::ECMAScript | std::regex::nosubs | std::regex_constants::__polynomial);
  } catch (const std::regex_error&) {
    return backtracking;  // the only engine for back-references
  }
}

// A 0 or a 1 for each case, or else why the filter is no regular expression.
std::string verdicts_on(const std::vector<Case>& cases, const std::string& filter) try {
  const std::regex pattern = compile_filter(filter);
  std::string verdicts;
  for (const Case& one : cases) verdicts += std::regex_search(one.name, pattern) ? '1' : '0';
  return verdicts;
} catch (const std::exception& error) {
  return std::string("is not a regular expression: ") + error.what();
}

}  // namespace

// A child process does the matching, because nothing can stop std::regex once it runs: a
// back-reference can take for ever, and deeply nested brackets overflow the stack.
std::vector<Case> matching(std::vector<Case> cases, const std::string& filter, unsigned seconds) {
  if (filter.empty()) return cases;
  const File answer = File::in_memory("");
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot apply --filter");
  if (child == 0) {
    const rlimit no_core{0, 0}, stack{8 << 20, 8 << 20}, time{seconds, seconds};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_STACK, &stack);
    setrlimit(RLIMIT_CPU, &time);
    const std::string verdicts = verdicts_on(cases, filter);
    _exit(write(answer.descriptor(), verdicts.data(), verdicts.size()) < 0 ? 1 : 0);
  }
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  std::string verdicts(cases.size() + 200, 0);  // with room for a message
  verdicts.resize(std::max(pread(answer.descriptor(), verdicts.data(), verdicts.size(), 0), 0L));
  if (verdicts.size() != cases.size() || verdicts.starts_with("is not")) {
    if (verdicts.empty()) verdicts = "needs too much time or memory; simplify it, or use --cases";
    throw UsageError(fmt::format("--filter '{:.200}' {}", filter, verdicts));
  }
  std::erase_if(cases, [&](const Case& one) { return verdicts[&one - cases.data()] == '0'; });
  return cases;
}

}  // namespace contend::bench
