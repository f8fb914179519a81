// The cases that the families declare.
#pragma once

#include <string>
#include <vector>

#include "harness/family.hpp"

namespace contend::bench {

struct Case {
  std::string name;
  const Family* family;
  const Strategy* strategy;
  Axes axes;
  std::string refusal{};  // why it is skipped on any machine, if it is
};

const char* preset_name(Preset preset);

const Family& family_named(const std::string& name);

std::vector<Case> cases_of(const Family& family, Preset preset);

// Families by name with the CPU's last; the strategies of one input stand together.
std::vector<Case> all_cases(Preset preset, const std::deque<Family>& of = families());

Case make_case(const Family& family, const std::string& strategy, const Axes& axes);

// The case of that name, whether a sweep has it or not. The name must be well formed.
Case parse_case(const std::string& name);

}  // namespace contend::bench
