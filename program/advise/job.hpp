// The cases that put a user's keys through a family's own strategies.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/cases.hpp"
#include "program/advise/keyfile/keys.hpp"

namespace contend::bench {

// Values of the `keys` axis.
constexpr const char* kFileOrder = "file";
constexpr const char* kShuffled = "file_shuffled";
constexpr const char* kSorted = "file_sorted";

constexpr const char* kRowsJob = "rows";

// An H100 adds to one address 0.6 to 1.4 billion times a second, so this is at most 60 ms.
constexpr std::int64_t kMostAtomicsOnACell = 1 << 25;

struct Job {
  [[nodiscard]] bool adds_rows() const { return name == kRowsJob; }
  [[nodiscard]] std::int64_t row_bytes() const { return width * (type == "bf16" ? 2 : 4); }

  std::string name;  // a family: histogram, scatter or rows
  std::string type;  // of a histogram's keys, or else of the values
  std::int64_t bins = 0;
  std::int64_t keys = 0;      // how many are measured
  std::string why_not_all{};  // in sentences, if `keys` is less than the file has
  std::int64_t width = 0;     // of a row; 0 in the other jobs
  // How often one key may occur before plain atomics take too long.
  std::int64_t most_hits = kMostAtomicsOnACell;
};

// A histogram or a scatter. `value_type` is a scatter's.
Job make_job(const std::string& name, const std::string& value_type, const KeyFile& file);

// The axes that say what is measured, but for `data` and `n`. `order` is a value of `keys`.
Axes input_of(const Job& job, const char* order);

// The job's family, with sweeps over the file's keys in place of its own. They depend on the keys
// alone and on no timing, so two runs on one file can be compared.
Family family_for(const Job& job, const KeyFile& file);

// The cases of a family from family_for(). Those that a strategy cannot take have their refusal.
std::vector<Case> cases_for(const Job& job, const Family& family);

std::string_view bytes_of(const KeyFile& file);

}  // namespace contend::bench
