// The `context` of a result file: the machine, the build, and what the report needs to know of
// each family.
#pragma once

#include <string>
#include <vector>

#include "harness/cases.hpp"
#include "harness/json.hpp"

namespace contend::bench {

constexpr int kSchema = 1;
// Increase this when a change in the way of measuring affects the figures. Method 2 added
// placements. A few cases have method 3 in their rows, so the next is 4.
constexpr int kMethod = 2;

struct RunSettings {
  Preset preset = Preset::standard;
  std::string label;
  int rounds = 3;
};

// `gpu_facts` are those of Backend::probe(), or empty for a run on the CPU by choice.
Json make_context(const RunSettings& settings, const Json& gpu_facts,
                  const std::vector<Case>& cases);

}  // namespace contend::bench
