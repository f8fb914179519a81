#include "program/model/prediction.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace contend::bench {
namespace {

constexpr std::int64_t kWarpLanes = 32;

// For adds that run at once, where each also pays `miss_seconds`.
Time predict_window(std::span<const std::uint32_t> keys, const Adds& adds, const Costs& costs,
                    double miss_seconds) {
  Window window(costs);
  std::array<std::uint64_t, kWarpLanes> addresses{};
  for (std::size_t first = 0; first < keys.size(); first += kWarpLanes) {
    const std::span warp(addresses.data(), std::min(addresses.size(), keys.size() - first));
    for (std::size_t i = 0; i < warp.size(); ++i)
      warp[i] = std::uint64_t{keys[first + i]} * adds.cell_bytes;
    window.add(warp, {.floats = adds.floats}, miss_seconds * static_cast<double>(warp.size()));
  }
  return window.times().front();
}

double miss_seconds_per_add(const Adds& adds, const Costs& costs) {
  constexpr std::int64_t kMostKeys = 1 << 24;
  constexpr std::uint32_t kOneIn = 64;

  if (static_cast<double>(adds.cells * adds.cell_bytes) <= costs.cache_bytes) return 0;

  const std::int64_t count = std::min(adds.count, kMostKeys);
  std::vector<std::uint32_t> sectors;
  std::array<std::uint32_t, 4096> buffer{};
  for (std::int64_t first = 0; first < count; first += std::ssize(buffer)) {
    const std::span keys(buffer.data(), std::min(std::ssize(buffer), count - first));
    adds.read(first, keys);
    for (const std::uint32_t key : keys) {
      const std::uint32_t sector = std::uint64_t{key} * adds.cell_bytes / kSectorBytes;
      if (sector / kSampledSectors * 0x9E3779B1U < UINT32_MAX / kOneIn) sectors.push_back(sector);
    }
  }
  const std::vector<double> seconds = misses_of(sectors, kOneIn, costs).seconds;
  return std::accumulate(seconds.begin(), seconds.end(), 0.0) / static_cast<double>(count);
}

// Where piece i begins, if `pieces` of them stand for equal parts of `count` keys. Each lies
// elsewhere in its part, so that keys with a period are seen in every phase.
std::int64_t start_of_piece(std::int64_t i, std::int64_t pieces, std::int64_t size,
                            std::int64_t count) {
  const std::int64_t room = std::max<std::int64_t>(0, count / pieces - size);
  const std::int64_t start = i * count / pieces + room * ((500 + 618 * i) % 1000) / 1000;
  return std::min(start, count - size) / kWarpLanes * kWarpLanes;
}

}  // namespace

Prediction predict(const Adds& adds, const Costs& costs, int most_windows) {
  const std::int64_t size = std::min(adds.count, costs.threads_at_once);
  const std::int64_t windows = std::min<std::int64_t>(most_windows, (adds.count + size - 1) / size);
  const double scale = static_cast<double>(adds.count) / static_cast<double>(size);
  const double weight = scale / static_cast<double>(windows);
  const double miss_seconds = miss_seconds_per_add(adds, costs);
  std::vector<std::uint32_t> keys(size);
  Prediction total;
  for (std::int64_t i = 0; i < windows; ++i) {
    adds.read(start_of_piece(i, windows, size, adds.count), keys);
    total.add(predict_window(keys, adds, costs, miss_seconds), weight);
  }
  total.seconds_with_drift = total.seconds();
  if (size == adds.count) return total;

  const std::int64_t warps = size / kWarpLanes;
  for (std::int64_t i = 0; i < warps; ++i) {
    adds.read(start_of_piece(i, warps, kWarpLanes, adds.count),
              std::span(keys).subspan(i * kWarpLanes, kWarpLanes));
  }
  total.seconds_with_drift = scale * predict_window(keys, adds, costs, miss_seconds).seconds();
  return total;
}

}  // namespace contend::bench
