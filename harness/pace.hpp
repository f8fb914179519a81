// Splits a job into launches that are short on the device at hand.
//
// A GPU that drives a display is reset if one launch lasts about two seconds. Nothing but running a
// job tells how long it takes. So its first run starts with a tiny piece, and the pieces grow while
// they stay short. Later runs join them as far as the limit allows, which on a fast GPU leaves one.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

namespace contend::bench {

class Pace {
 public:
  struct Limits {
    double piece_seconds;  // aimed at; under contention a piece can take three times as long
    double whole_seconds;  // a job that would take longer is skipped
    // For a job whose costly items come late, and so cannot show in the first pieces.
    std::int64_t piece_items = std::numeric_limits<std::int64_t>::max();
  };

  struct Piece {
    std::int64_t first;
    std::int64_t end;
    double seconds;
  };

  // Does the items from `first` up to `end`, waits for the device, and returns the seconds taken.
  using RunPiece = std::function<double(std::int64_t first, std::int64_t end)>;

  // Pieces start at multiples of `granule`.
  Pace(std::int64_t size, std::int64_t granule, Limits limits)
      : size_(size), granule_(granule), limits_(limits) {}

  // Does the whole job once, and plans the next run from the times. Throws Skip if it is too long.
  void run(const RunPiece& run_piece);

  [[nodiscard]] std::int64_t size() const { return size_; }
  // The plan. It is empty before the first run.
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }

 private:
  [[nodiscard]] std::vector<Piece> run_growing(const RunPiece& run_piece) const;
  void skip_if_too_long(const std::vector<Piece>& measured) const;
  void plan(const std::vector<Piece>& measured);

  std::int64_t size_;
  std::int64_t granule_;
  Limits limits_;
  std::vector<Piece> pieces_;
};

// The steps per second of a device that takes `seconds_for(steps)`, trying more and more steps. A
// busy host can delay any run, and a short one by a thousand times, so the best rate counts.
double best_step_rate(std::int64_t fewest_steps,
                      const std::function<double(std::int64_t)>& seconds_for);

// Queues the work for the items from `first` up to `end`.
using QueuePiece = std::function<void(std::int64_t first, std::int64_t end)>;

}  // namespace contend::bench
