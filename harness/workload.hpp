// What a family hands to measure(): an input with its check, and one way to do the job.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace contend::bench {

enum class Cache { cold, warm };

enum class Timing {
  gated,       // queued behind a gate, so that launch latency stays out
  end_to_end,  // no gate, for inputs where some strategy needs the host between launches
  host,        // CPU threads, by the steady clock
};

// The results in a row that are not a single number.
using Detail =
    std::map<std::string,
             std::variant<std::string, std::vector<double>, std::vector<std::vector<double>>>>;

// The verdict on one launch, and any figures that were read while checking it.
struct Check {
  static Check wrong(std::string why) { return {std::move(why), {}}; }

  [[nodiscard]] bool failed() const { return !error.empty(); }

  std::string error;  // empty if the answer is right
  std::map<std::string, double> counters;
  Detail detail{};
};

inline Check check_figure(const std::string& what, std::uint64_t found, std::uint64_t expected) {
  if (found == expected) return {};
  return Check::wrong(what + " is " + std::to_string(found) + ", not " + std::to_string(expected));
}

// `index` is negative, or at least `size`.
inline Check wrote_outside(std::int64_t index, std::int64_t size, std::size_t element_bytes) {
  return Check::wrong("it wrote out of bounds, at index " + std::to_string(index) +
                      " of an array of " + std::to_string(size) + " elements of " +
                      std::to_string(element_bytes) + (element_bytes == 1 ? " byte" : " bytes"));
}

// The result of a deliberate mistake that got `done` of its `items` done. Even a mistake does some
// of them or gives up. Anything else means that the kernel did not run, and only that fails.
inline Check demonstration(std::int64_t done, std::int64_t items, bool gave_up) {
  if (done > items || (done <= 0 && !gave_up)) {
    return Check::wrong("the count is " + std::to_string(done) + ", not 1 to " +
                        std::to_string(items));
  }
  const auto lost_updates = static_cast<double>(items - done);
  return {"", {{"demonstration", 1}, {"lost_updates", lost_updates}, {"gave_up", gave_up ? 1 : 0}}};
}

inline bool counts_mistakes(const std::string& counter) {
  return counter == "lost_updates" || counter == "gave_up" || counter == "weak_per_million";
}

inline bool went_wrong(const std::map<std::string, double>& counters) {
  return std::any_of(counters.begin(), counters.end(), [](const auto& counter) {
    return counts_mistakes(counter.first) && counter.second != 0;
  });
}

// Thrown where this machine cannot run a case. The message becomes the row's `skip_message`.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// After one of these the device may be lost, so a worker ends and the supervisor starts another.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The driver has reset the device, which can also end the desktop that it drives.
struct DeviceReset : DeviceError {
  using DeviceError::DeviceError;
};

// Enough that a mean over them repeats within a few percent.
constexpr int kPlacements = 16;

// Times of different methods are not compared. This one has arrays with Contended::moves_far.
constexpr int kMethodOfFarMoves = 3;

// One input and its expected answer. It is built once for all the strategies that run on it.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  // Before each launch, untimed. It must leave a state that verify() rejects.
  virtual void reset() = 0;
  // After each launch, untimed.
  virtual Check verify() = 0;

  std::int64_t items = 0;       // of one launch
  std::int64_t bytes = 0;       // of input, where a rate in bytes means something
  std::int64_t contenders = 0;  // 0: every thread of the launch
  Cache cache = Cache::cold;
  Timing timing = Timing::gated;
  // At how many addresses of its contended arrays each strategy is measured: 0, or a power of two.
  int placements = 0;
  int placement = 0;  // the one being measured, for a workload that varies something else with it
  int method = 0;     // with placements; 0 for the run's own
  bool uses_host_memory = false;  // or system scope, so its time depends on the host
};

struct Shape {
  std::int64_t grid = 0;
  std::int64_t block = 0;
};

// One strategy, ready to run on one workload. Its functions own its temporary storage.
struct Launch {
  std::function<void()> run;        // the timed part
  std::function<void()> reset{};    // untimed, after the workload's
  std::function<Check()> verify{};  // replaces the workload's, for a yardstick
  std::size_t temp_bytes = 0;
  std::optional<Shape> shape{};  // only where `run` cannot be captured in a CUDA graph
  Detail detail{};
  bool depends_on_card = false;  // its time differs between cards of one model
};

// What comes before every run of a launch, untimed.
inline void reset_for(Workload& workload, const Launch& launch) {
  workload.reset();
  if (launch.reset) launch.reset();
}

}  // namespace contend::bench
