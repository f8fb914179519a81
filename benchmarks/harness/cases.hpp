// The cases that the families declare, and the choice among them.
#pragma once

#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "harness/family.hpp"
#include "harness/usage_error.hpp"

namespace contend::bench {

struct Case {
  std::string name;
  const Family* family;
  const Strategy* strategy;
  Axes axes;
};

struct Selection {
  // With no preset given, a file may name any case.
  [[nodiscard]] Preset searched_preset() const {
    return preset.value_or(cases_file.empty() ? Preset::standard : Preset::full);
  }

  std::optional<Preset> preset;
  std::string filter;
  std::string cases_file;
};

const char* preset_name(Preset preset);

const Family& family_named(const std::string& name);

std::vector<Case> cases_of(const Family& family, Preset preset);

// Families by name with the CPU's last; the strategies of one input stand together.
std::vector<Case> all_cases(Preset preset);

Case make_case(const Family& family, const std::string& strategy, const Axes& axes);

// The case of that name, whether a sweep has it or not. The name must be well formed.
Case parse_case(const std::string& name);

// The cases named in `names`, one a line, in the suite's order. Messages call the stream `source`.
std::vector<Case> named_cases(std::istream& names, const std::string& source, Preset preset);

// Never empty: a selection that leaves nothing is a UsageError.
std::vector<Case> select_cases(const Selection& selection);

}  // namespace contend::bench
