#include "harness/pace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "harness/workload.hpp"

namespace contend::bench {

void Pace::run(const RunPiece& run_piece) {
  if (pieces_.empty()) return plan(run_growing(run_piece));
  std::vector<Piece> measured = pieces_;
  for (Piece& piece : measured) piece.seconds = run_piece(piece.first, piece.end);
  plan(measured);
}

// Where threads retry, a piece's time grows with the square of its size. The steps allow for that.
std::vector<Pace::Piece> Pace::run_growing(const RunPiece& run_piece) const {
  const std::int64_t most_granules = std::max<std::int64_t>(1, limits_.piece_items / granule_);
  std::vector<Piece> measured;
  for (std::int64_t first = 0, granules = 1; first < size_; first = measured.back().end) {
    const std::int64_t end = std::min(first + granules * granule_, size_);
    measured.push_back({first, end, run_piece(first, end)});
    skip_if_too_long(measured);

    const double share = measured.back().seconds / limits_.piece_seconds;
    if (share < 0.5) granules *= share < 1.0 / 64 ? 8 : 2;
    if (share > 1.5) granules /= 2;
    granules = std::clamp<std::int64_t>(granules, 1, most_granules);
  }
  return measured;
}

// It takes several long pieces to tell. A short one leaves most of the device idle, and a single
// long one may be a stall of the host.
void Pace::skip_if_too_long(const std::vector<Piece>& measured) const {
  constexpr int kPieces = 8;
  if (std::ssize(measured) < kPieces) return;
  double per_item = std::numeric_limits<double>::infinity();
  for (const Piece& piece : std::span(measured).last(kPieces)) {
    if (piece.seconds < limits_.piece_seconds / 4) return;
    per_item = std::min(per_item, piece.seconds / static_cast<double>(piece.end - piece.first));
  }
  const double whole = per_item * static_cast<double>(size_);
  if (whole > limits_.whole_seconds)
    throw Skip(fmt::format("one sample would take about {:.0f} s on this device", whole));
}

void Pace::plan(const std::vector<Piece>& measured) {
  pieces_.clear();
  for (const Piece& piece : measured) {
    const std::int64_t middle = piece.first + (piece.end - piece.first) / granule_ / 2 * granule_;
    if (!pieces_.empty() && pieces_.back().seconds + piece.seconds <= limits_.piece_seconds &&
        piece.end - pieces_.back().first <= limits_.piece_items) {
      pieces_.back().end = piece.end;
      pieces_.back().seconds += piece.seconds;
    } else if (piece.seconds > 2 * limits_.piece_seconds && middle > piece.first) {
      pieces_.push_back({piece.first, middle, piece.seconds / 2});
      pieces_.push_back({middle, piece.end, piece.seconds / 2});
    } else {
      pieces_.push_back(piece);
    }
  }
}

double best_step_rate(std::int64_t fewest_steps,
                      const std::function<double(std::int64_t)>& seconds_for) {
  constexpr double kLongEnoughSeconds = 0.05;  // the next run would take four times as long
  double best = 0;
  for (std::int64_t steps = fewest_steps; steps <= 64 * fewest_steps; steps *= 4) {
    const double least = std::min({seconds_for(steps), seconds_for(steps), seconds_for(steps)});
    best = std::max(best, static_cast<double>(steps) / least);
    if (least > kLongEnoughSeconds) break;
  }
  return best;
}

}  // namespace contend::bench
