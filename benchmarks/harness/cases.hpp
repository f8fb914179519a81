// The cases that the families declare, and the choice among them.
#pragma once

#include <istream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/family.hpp"

namespace contend::bench {

// The command or its input is wrong: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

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

// Families by name with the CPU's last; the strategies of one input stand together.
std::vector<Case> all_cases(Preset preset);

// The cases named in `names`, one a line, in the suite's order. Messages call the stream `source`.
std::vector<Case> named_cases(std::istream& names, const std::string& source, Preset preset);

// Never empty: a selection that leaves nothing is a UsageError.
std::vector<Case> select_cases(const Selection& selection);

}  // namespace contend::bench
