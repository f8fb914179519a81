// The names of result files in a folder:
// <device>/<date>-<commit>-<backend>-<preset>-<label>[.<repeat>].json
#pragma once

#include <filesystem>
#include <vector>

#include "harness/json.hpp"

namespace contend::bench {

bool names_a_file(const std::filesystem::path& out);

void make_folder_for(const std::filesystem::path& result);

// A name that no run has had. It makes the run's empty journal, so that no other run takes it.
std::filesystem::path reserve_name(const std::filesystem::path& folder, const Json& context);

// The runs of this device and label, whole or not, the newest first. One that was killed has only
// a journal beside its name.
std::vector<std::filesystem::path> earlier_names(const std::filesystem::path& folder,
                                                 const Json& context);

}  // namespace contend::bench
