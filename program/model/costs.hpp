// The constants of the cost model, which all come from the `atomics` family of one run.
// docs/cost-model.md names each one's case.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "program/record/result_file.hpp"

namespace contend::bench {

// A *turn* is the work of one warp's atomic on one 32-byte sector. Lanes on the same word take a
// turn each. Times are in seconds.
struct Costs {
  std::string gpu_name;
  std::int64_t threads_at_once = 0;
  double spread_turn = 0;      // if turns are spread over all the queues of the L2 cache
  double queued_turn = 0;      // if they all wait in one queue
  double float_turn = 0;       // of a float add, if they are all on one sector
  double random_miss = 0;      // more, for a sector that is not in the cache
  double sequential_miss = 0;  // the same, for one that follows its neighbour
  // More, for a queued turn while all other turns miss. 0 if the run has no case for it.
  double queued_miss = 0;
  double cache_bytes = 0;     // how much the cache holds for atomics
  double returning_turn = 0;  // in place of a spread turn, if the result is used
  double compare_turn = 0;    // the same, for a compare-and-swap
  // In shared memory, with every SM at work.
  std::int64_t sm_count = 0;
  double bank_turn = 0;    // for each lane on the busiest bank
  double retry_round = 0;  // for each attempt of a warp at a float add, besides reading the cells
};

// The names of the cases that costs_of() reads.
std::vector<std::string> cost_cases();

// Nothing unless it is a CUDA run with the cases, as the default preset is. Only that of
// `queued_miss` may be missing.
std::optional<Costs> costs_of(const Record& run);

// From the newest such run of each GPU model that was in results/ when the program was built.
std::vector<Costs> published_costs();

}  // namespace contend::bench
