#include "harness/pace.hpp"

#include <fmt/format.h>

#include <algorithm>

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
  std::vector<Piece> measured;
  double spent = 0;
  for (std::int64_t first = 0, granules = 1; first < size_; first = measured.back().end) {
    const std::int64_t end = std::min(first + granules * granule_, size_);
    const double seconds = run_piece(first, end);
    measured.push_back({first, end, seconds});
    spent += seconds;

    const double share = seconds / limits_.piece_seconds;
    if (share < 0.5) granules *= share < 1.0 / 64 ? 8 : 2;
    if (share > 1.5) granules = std::max<std::int64_t>(1, granules / 2);

    // Not at once, because the first pieces leave most of the device idle.
    const double whole = spent * static_cast<double>(size_) / static_cast<double>(end);
    if (share >= 0.5 && spent > limits_.whole_seconds / 8 && whole > limits_.whole_seconds) {
      throw Skip(fmt::format("one sample would take about {:.0f} s on this device", whole));
    }
  }
  return measured;
}

void Pace::plan(const std::vector<Piece>& measured) {
  pieces_.clear();
  for (const Piece& piece : measured) {
    const std::int64_t middle = piece.first + (piece.end - piece.first) / granule_ / 2 * granule_;
    if (!pieces_.empty() && pieces_.back().seconds + piece.seconds <= limits_.piece_seconds) {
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

}  // namespace contend::bench
