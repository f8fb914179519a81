// The job of adding whole rows: which of them the family takes, and how much of a file fits.
#pragma once

#include <cstdint>
#include <string>

#include "harness/json.hpp"
#include "program/advise/job.hpp"

namespace contend::bench {

// Throws UsageError unless the family declares that type and width. It needs no file and no GPU.
void require_rows_of(const std::string& type, std::int64_t width);

// The job has the longest prefix that the family takes and the GPU holds. `gpu` is the device's
// facts. Throws UsageError if the output alone is too large.
Job make_rows_job(const std::string& type, std::int64_t width, const KeyFile& file,
                  const Json& gpu);

}  // namespace contend::bench
