#include "program/advise/rows_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "program/advise/figures.hpp"
#include "program/output.hpp"

namespace contend::bench {
namespace {

// The rest is for the driver, the emptying of the cache and the library's temporary storage.
constexpr double kUsableMemoryShare = 0.75;

std::int64_t greatest_on_axis(const Family& family, const std::string& axis) {
  return std::ranges::find(family.ranges, axis, &Range::axis)->most;
}

// An upper bound on what benchmarks/rows/input.cuh allocates for `n` keys.
std::int64_t gpu_bytes_for(const Job& job, std::int64_t n, std::int64_t distinct) {
  constexpr std::int64_t kBytesPerKey = 32;  // as 32 and 64 bits, and the copies that sorts make
  constexpr std::int64_t kBytesPerBin = 8;
  // A touched row has two expected sums in double, and the ceiling reads one copy and writes one.
  const std::int64_t per_touched_row = 2 * 8 * job.width + 2 * job.row_bytes();
  return n * (job.row_bytes() + kBytesPerKey) + job.bins * (job.row_bytes() + kBytesPerBin) +
         std::min(n, distinct) * per_touched_row;
}

// Why no strategy can run on the first `n` keys. Empty if some can.
std::string why_too_large(const Job& job, std::int64_t n, std::int64_t distinct, const Json& gpu) {
  const Family& family = family_named(job.name);
  if (const std::int64_t most = greatest_on_axis(family, "bins"); job.bins > most)
    return fmt::format("the output would have over {} rows", grouped(most));
  if (const std::int64_t most = greatest_on_axis(family, "n"); n > most)
    return fmt::format("there would be over {} rows to add", grouped(most));

  const Axes axes = input_of(job, kFileOrder).with("n", std::to_string(n));
  const auto refusal = [&](const Strategy& one) { return family.refusal(one.name, axes); };
  if (std::ranges::none_of(family.strategies, &std::string::empty, refusal))
    return refusal(family.strategies.front());

  const auto memory = gpu.value("memory_bytes", std::int64_t{0});
  const auto usable = static_cast<std::int64_t>(kUsableMemoryShare * static_cast<double>(memory));
  if (memory > 0 && gpu_bytes_for(job, n, distinct) > usable)
    return fmt::format("the rows and their check would not fit the GPU's {}", byte_size(memory));
  return {};
}

std::int64_t most_hits_on_a_row(const Job& job, const Json& gpu) {
  // Before sm_90, an atomic on bf16 is a compare-and-swap loop, whose time grows with the square.
  constexpr std::int64_t kMostRetriedHits = 1 << 13;
  if (job.type == "bf16" && std::stoi(gpu.value("compute_capability", "9.0")) < 9)
    return kMostRetriedHits;
  // Each 32-byte sector of a row takes its turn, until the row spreads over several parts of L2.
  constexpr std::int64_t kMostSectorsInTurn = 16;
  return kMostAtomicsOnACell / std::min((job.row_bytes() + 31) / 32, kMostSectorsInTurn);
}

}  // namespace

void require_rows_of(const std::string& type, std::int64_t width) {
  if (width < 1) throw UsageError(fmt::format("--width must be at least 1, not {}", width));
  const auto family = std::ranges::find(families(), kRowsJob, &Family::name);
  if (family == families().end()) return;  // a build without CUDA, which measures nothing

  if (const std::int64_t most = greatest_on_axis(*family, "width"); width > most)
    throw UsageError(fmt::format("--width must be at most {}, not {}", most, width));
  std::set<std::string> types;
  for (const Sweep& sweep : family->sweeps) {
    for (const Axes& input : sweep.inputs) types.insert(input.text("type"));
  }
  if (!types.contains(type)) {
    throw UsageError(
        fmt::format("--job rows measures --type {}, not {}", fmt::join(types, " or "), type));
  }
}

Job make_rows_job(const std::string& type, std::int64_t width, const KeyFile& file,
                  const Json& gpu) {
  Job job{.name = kRowsJob, .type = type, .bins = file.bins, .keys = 1, .width = width};
  job.most_hits = most_hits_on_a_row(job, gpu);
  const auto obstacle = [&](std::int64_t n) {
    return why_too_large(job, n, file.profile.distinct, gpu);
  };
  if (const std::string why = obstacle(1); !why.empty()) {
    const bool has_unused_rows = file.profile.distinct < file.bins;
    throw UsageError(fmt::format(
        "an output of {} rows of width {} is too large to measure: {}. {}", grouped(job.bins),
        grouped(width), why,
        has_unused_rows ? fmt::format("--renumber keeps only the {} rows that the keys name.",
                                      grouped(file.profile.distinct))
                        : "Try a smaller --width, or a part of the keys."));
  }
  std::int64_t too_many = file.profile.count + 1;
  while (job.keys + 1 < too_many) {
    const std::int64_t middle = (job.keys + too_many) / 2;
    (obstacle(middle).empty() ? job.keys : too_many) = middle;
  }
  if (job.keys < file.profile.count)
    job.why_not_all = fmt::format("With more, {}.", obstacle(too_many));
  return job;
}

}  // namespace contend::bench
