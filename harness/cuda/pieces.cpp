#include "harness/cuda/pieces.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "harness/cuda/gpu.hpp"

namespace contend::bench {
namespace {

int most_pieces = 1;

bool is_capturing() {
  cudaStreamCaptureStatus status{};
  check(cudaStreamIsCapturing(stream(), &status));
  return status != cudaStreamCaptureStatusNone;
}

}  // namespace

std::function<void()> in_pieces(std::int64_t size, std::int64_t granule, QueuePiece queue,
                                const Pace::Limits& limits) {
  return [size, queue = std::move(queue), pace = std::make_shared<Pace>(size, granule, limits)] {
    if (is_capturing()) return queue(0, size);  // only to learn its shape
    if (pace->pieces().empty()) {
      synchronize();
      return pace->run([&](std::int64_t first, std::int64_t end) {
        return wall_seconds([&] {
          queue(first, end);
          synchronize();
        });
      });
    }
    most_pieces = std::max(most_pieces, static_cast<int>(pace->pieces().size()));
    for (const Pace::Piece& piece : pace->pieces()) queue(piece.first, piece.end);
  };
}

int take_most_pieces() { return std::exchange(most_pieces, 1); }

}  // namespace contend::bench
