// `--set AXIS=VALUE,...`: the user's own values for axes of the sweeps.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/cases.hpp"

namespace contend::bench {

// The values of each axis.
using Settings = std::map<std::string, std::vector<std::string>>;

// Throws UsageError.
Settings parse_settings(const std::vector<std::string>& arguments);

// Gives each sweep that has one of the axes the new values, and a title that is true of them.
void apply_settings(const Settings& settings, Family& family);

// Lowers each value of the sweeps to its axis's `small`, where that is less.
void make_small(Family& family);

// Gives its `refusal` to each case that its family cannot measure. The cases are `small` if their
// families were made so.
void refuse_cases(const Settings& settings, bool small, std::vector<Case>& cases);

// Throws UsageError for an axis or a word that none of the cases' families knows, and if every case
// that the settings change is refused.
void require_taken(const Settings& settings, const std::vector<Case>& cases);

}  // namespace contend::bench
