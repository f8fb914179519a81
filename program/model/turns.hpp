// The rules of the cost model, for any atomics whose addresses are known. See docs/cost-model.md.
#pragma once

#include <cstdint>
#include <span>

#include <vector>

#include "program/model/costs.hpp"

namespace contend::bench {

constexpr std::uint32_t kSectorBytes = 32;

// Each aligned KiB has two queues, which take 256 bytes in turn. The `atomics` family's sweep of
// hot counters by their distance shows this.
constexpr std::uint64_t queue_of(std::uint64_t sector) { return sector / 32 * 2 + sector / 8 % 2; }

struct Operation {
  bool floats = false;
  bool returns = false;  // its result is used
  bool compares = false;
};

struct Time {
  [[nodiscard]] double seconds() const { return spread + hot + misses; }
  void add(const Time& other, double weight = 1);

  double spread = 0;  // if no address were hot, and all were in the cache
  double hot = 0;     // what waiting at hot addresses adds to that
  double misses = 0;
};

// Atomics in global memory that run at about the same time.
class Window {
 public:
  // Each atomic belongs to one of the `sources`, such as the instructions of a kernel.
  explicit Window(const Costs& costs, int sources = 1) : costs_(costs), times_(sources) {}

  // One warp's atomic, with an address for each lane. It sorts them.
  void add(std::span<std::uint64_t> addresses, Operation operation, double miss_seconds = 0,
           int source = 0);

  // Each source's part of the time.
  [[nodiscard]] std::vector<Time> times() const;

 private:
  struct Turn {
    std::uint32_t sector;
    std::uint16_t source;
    bool floats;
  };

  [[nodiscard]] std::vector<double> busiest(bool floats_on_sector) const;

  const Costs& costs_;
  std::vector<Time> times_;
  std::vector<Turn> turns_;
};

struct Misses {
  std::vector<double> seconds;  // that each use adds to the time of all the addresses
  bool all_fit = false;         // in the cache, so that even the first uses probably hit
};

// `sectors` are the uses of one in `one_in` of the aligned groups of kSampledSectors, in order. It
// follows them through a cache that is smaller in proportion, and that evicts what came first.
constexpr std::uint32_t kSampledSectors = 16;
Misses misses_of(std::span<const std::uint32_t> sectors, std::uint32_t one_in, const Costs& costs);

enum class SharedAtomic {
  native,
  counting,  // an increment, for which the hardware merges the lanes on one word
  loop,  // made of compare-and-swap, as a float add is, with the retries that its own lanes cause
  attempt,  // one round of such a loop
};

// One warp's atomic in shared memory, while every SM is at work.
Time shared_time(std::span<std::uint64_t> addresses, int bytes, SharedAtomic kind,
                 const Costs& costs);

}  // namespace contend::bench
