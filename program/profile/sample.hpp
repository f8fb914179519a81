// One traced launch: its atomic instructions, and a sample of their steps with a weight for each.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "profiler/trace.hpp"
#include "program/model/turns.hpp"
#include "program/profile/listing.hpp"

namespace contend::bench::profiler {

struct Site {
  Instruction instruction;
  bool shared = false;
  int bytes = 0;
  // In the whole launch. Those of a retry loop or a spin count only the first attempts.
  std::int64_t steps = 0, atomics = 0;
  std::int64_t retried_steps = 0, retries = 0;
  // With its burst's weight, how many steps each sampled one stands for. The second is for retries.
  std::array<double, 2> scale{1, 1};
  double miss_seconds = 0;  // for each first attempt
};

// One warp's execution of one instruction.
struct Step {
  [[nodiscard]] std::span<const std::uint64_t> addresses() const {
    return {of_lanes.data(), lanes};
  }

  int site = 0;
  std::uint32_t block = 0;
  bool is_retry = false;
  // If all lanes are equally far from their previous atomics: that site, and how many bytes.
  int previous_site = -1;
  int moved = 0;
  std::size_t lanes = 0;
  std::array<std::uint64_t, trace::kLanes> of_lanes{};  // sorted
};

struct Burst {
  double weight = 1;
  std::vector<Step> steps{};
  bool is_sparse = false;  // its steps are from all over the launch, and did not run together
};

struct Sample {
  // Calls visit(step, how many steps it stands for).
  template <class Visit>
  void for_each_step(Visit visit) const {
    for (const Burst& burst : bursts) {
      for (const Step& step : burst.steps)
        visit(step, burst.weight * sites[step.site].scale[step.is_retry]);
    }
  }

  std::vector<Site> sites;
  std::vector<Burst> bursts;
  std::int64_t blocks = 1, threads = 1;
  bool has_vector_atomics = false;
  bool is_complete = true;  // false if there were more instructions than the tracer follows
};

// Gives nothing for an instruction of another kernel.
using InstructionAt = std::function<std::optional<Instruction>(std::uint64_t pc)>;

// The contents of a .trace file, which all the kernels of a graph share.
struct TraceFile {
  trace::Counts counts;
  std::vector<trace::Step> bursts{};
  std::vector<std::vector<trace::Step>> of_sites{};
  std::array<double, trace::kSites> miss_seconds{};  // in the whole launch
};

// Throws std::runtime_error if `bytes` are not those of a .trace file.
TraceFile read_trace(std::string_view bytes, const Costs& costs);

// The launch made `share` of its kernel's atomics in the file, which is less than 1 if a graph
// launched it several times.
Sample sample_in(const TraceFile& file, const InstructionAt& at, double share);

// The time of each site in the whole launch.
std::vector<Time> price(const Sample& sample, const Costs& costs);

}  // namespace contend::bench::profiler
