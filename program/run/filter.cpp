#include "program/run/filter.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <regex>
#include <system_error>

#include "program/output.hpp"
#include "program/record/file.hpp"

namespace contend::bench {
namespace {

constexpr int kDeepestBrackets = 1000;

// std::regex takes several stack frames for each open bracket.
bool nests_too_deeply(std::string_view filter) {
  int depth = 0;
  for (const char c : filter) {
    if (c == '(' && ++depth > kDeepestBrackets) return true;
    if (c == ')' && depth > 0) --depth;
  }
  return false;
}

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

// A 0 or a 1 for each name, or else why the filter is no regular expression.
std::string verdicts_on(const std::vector<std::string>& names, const std::string& filter) {
  try {
    const std::regex pattern = compile_filter(filter);
    std::string verdicts;
    for (const std::string& name : names) verdicts += std::regex_search(name, pattern) ? '1' : '0';
    return verdicts;
  } catch (const std::regex_error& error) {
    return error.what();
  }
}

// The same from a child process, because nothing can stop std::regex once it runs: back-references
// can take for ever, and (){50000} overflows the stack. Empty if the child did not finish.
std::string verdicts_of_child(const std::vector<std::string>& names, const std::string& filter,
                              rlim_t cpu_seconds) {
  const File answer = File::in_memory("");
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot apply --filter");
  if (child == 0) {
    const rlimit no_core{0, 0}, time{cpu_seconds, cpu_seconds};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_CPU, &time);
    try {
      answer.write(verdicts_on(names, filter));
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  constexpr std::size_t kLongestCause = 200;
  std::string verdicts(names.size() + kLongestCause, 0);
  const ssize_t size = pread(answer.descriptor(), verdicts.data(), verdicts.size(), 0);
  return verdicts.substr(0, std::max<ssize_t>(size, 0));
}

}  // namespace

std::vector<bool> match_names(const std::vector<std::string>& names, const std::string& filter,
                              int cpu_seconds) {
  const auto refusal = [&](const std::string& cause) {
    return UsageError(fmt::format("--filter '{:.200}' {}", filter, cause));
  };
  std::vector<bool> matches(names.size(), true);
  if (filter.empty()) return matches;
  if (nests_too_deeply(filter)) {
    throw refusal(fmt::format("has brackets more than {} deep", kDeepestBrackets));
  }
  const std::string verdicts = verdicts_of_child(names, filter, cpu_seconds);
  if (verdicts.find_first_not_of("01") != verdicts.npos) {
    throw refusal("is not a regular expression: " + verdicts);
  }
  if (verdicts.size() != names.size()) {
    throw refusal("takes too much time or memory to match; simplify it, or use --cases");
  }
  for (std::size_t at = 0; at < names.size(); ++at) matches[at] = verdicts[at] == '1';
  return matches;
}

}  // namespace contend::bench
