// The cases that put a user's keys through a family's own strategies.
#pragma once

#include <string>
#include <string_view>

#include "harness/family.hpp"
#include "program/advise/keyfile/keys.hpp"

namespace contend::bench {

// Values of the `keys` axis.
constexpr const char* kFileOrder = "file";
constexpr const char* kShuffled = "file_shuffled";
constexpr const char* kSorted = "file_sorted";

struct Job {
  std::string name;  // a family: histogram or scatter
  std::string type;  // of a histogram's keys, or a scatter's values
  std::int64_t bins = 0;
  // How many keys are measured: all, unless sums of that type could then not be checked.
  std::int64_t keys = 0;
};

// `value_type` is a scatter's.
Job make_job(const std::string& name, const std::string& value_type, const KeyFile& file);

// The job's family, with sweeps over the file's keys in place of its own. They depend on the keys
// alone and on no timing, so two runs on one file can be compared.
Family family_for(const Job& job, const KeyFile& file);

std::string_view bytes_of(const KeyFile& file);

}  // namespace contend::bench
