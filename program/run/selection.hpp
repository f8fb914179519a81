// The user's choice of cases.
#pragma once

#include <optional>
#include <string_view>

#include "harness/cases.hpp"

namespace contend::bench {

struct Selection {
  // With no preset given, a file may name any case.
  [[nodiscard]] Preset searched_preset() const {
    if (small) return Preset::quick;
    return preset.value_or(cases_file.empty() ? Preset::standard : Preset::full);
  }

  [[nodiscard]] bool narrows() const {
    return !filter.empty() || !cases_file.empty() || !settings.empty();
  }
  // Whether the user has chosen no cases, so that a slow device may get small ones.
  [[nodiscard]] bool is_plain() const { return !preset && !small && !narrows() && !only_own(); }
  // Whether it is limited to the user's own strategies and their peers.
  [[nodiscard]] bool only_own() const;
  // The flags that give this selection.
  [[nodiscard]] std::vector<std::string> flags() const;

  std::optional<Preset> preset;
  std::string filter;
  std::string cases_file;
  std::vector<std::string> settings;  // of --set
  bool all_cases = false;
  bool small = false;  // the quick preset, on small inputs
};

// The cases named in a file's `bytes`, one per line, in the suite's order. Messages call it
// `source`.
std::vector<Case> named_cases(std::string_view bytes, const std::string& source, Preset preset,
                              const std::deque<Family>& of = families());

// The cases whose name contains a match of `filter`, in ECMAScript syntax. Throws UsageError if the
// filter is no regular expression, or takes more than `seconds` of CPU time.
std::vector<Case> matching(std::vector<Case> cases, const std::string& filter,
                           unsigned seconds = 15);

// Returns how many cases it dropped. Throws UsageError, with the reason, if none is left.
std::size_t keep_cpu_cases(std::vector<Case>& cases, const std::string& no_gpu_reason);

// Never empty: a selection that leaves nothing is a UsageError.
std::vector<Case> select_cases(const Selection& selection);

}  // namespace contend::bench
