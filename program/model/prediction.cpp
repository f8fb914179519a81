#include "program/model/prediction.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

namespace contend::bench {
namespace {

constexpr std::int64_t kWarpLanes = 32;
constexpr int kSectorBytes = 32;
// The turns of this many neighbouring sectors wait in one queue.
constexpr std::uint32_t kQueueSectors = 16;

std::uint32_t sector_of(std::uint32_t key, const Adds& adds) {
  return std::uint64_t{key} * adds.cell_bytes / kSectorBytes;
}

// The sector of each turn.
std::vector<std::uint32_t> turns_of(std::span<std::uint32_t> keys, const Adds& adds) {
  std::vector<std::uint32_t> turns;
  turns.reserve(keys.size());
  for (std::size_t first = 0; first < keys.size(); first += kWarpLanes) {
    const auto warp = keys.subspan(first, std::min<std::size_t>(kWarpLanes, keys.size() - first));
    std::ranges::sort(warp);
    // A sector takes as many turns as its busiest word has lanes.
    int on_word = 0;
    int on_sector = 0;
    for (std::size_t i = 0; i < warp.size(); ++i) {
      on_word = i > 0 && warp[i] == warp[i - 1] ? on_word + 1 : 1;
      if (i > 0 && sector_of(warp[i], adds) != sector_of(warp[i - 1], adds)) on_sector = 0;
      if (on_word <= on_sector) continue;
      ++on_sector;
      turns.push_back(sector_of(warp[i], adds));
    }
  }
  return turns;
}

// The most turns in any aligned group of kSectors. Groups that are far apart may share a counter,
// and the prime number of counters keeps strided ones from all sharing one.
template <std::uint32_t kSectors>
double busiest(const std::vector<std::uint32_t>& turns) {
  constexpr std::uint32_t kCounters = 131'071;
  std::vector<int> counts(kCounters);
  int most = 0;
  for (const std::uint32_t sector : turns)
    most = std::max(most, ++counts[sector / kSectors % kCounters]);
  return most;
}

// For adds that run at once, where each also pays `miss_seconds`. It reorders the keys.
Prediction predict_window(std::span<std::uint32_t> keys, const Adds& adds, const Costs& costs,
                          double miss_seconds) {
  const std::vector<std::uint32_t> turns = turns_of(keys, adds);
  Prediction window{.spread = static_cast<double>(turns.size()) * costs.spread_turn,
                    .misses = static_cast<double>(keys.size()) * miss_seconds};
  // The busiest queue also serves its share of all the other turns, so these two add up.
  window.hot = busiest<kQueueSectors>(turns) * (costs.queued_turn - costs.spread_turn);
  if (adds.floats) {
    const double one_sector = busiest<1>(turns) * costs.float_turn;
    window.hot = std::max(window.hot, one_sector - window.spread - window.misses);
  }
  return window;
}

// Follows a sample of the addresses through a cache that is smaller in proportion, and that evicts
// the sector which came first.
double miss_seconds_per_add(const Adds& adds, const Costs& costs) {
  constexpr std::int64_t kMostKeys = 1 << 24;
  constexpr std::uint32_t kOneIn = 64;
  if (static_cast<double>(adds.cells * adds.cell_bytes) <= costs.cache_bytes) return 0;
  const auto capacity = static_cast<std::int64_t>(costs.cache_bytes / kSectorBytes / kOneIn);
  const std::int64_t count = std::min(adds.count, kMostKeys);
  std::unordered_map<std::uint32_t, std::int64_t> evicted_at;  // in misses from the start
  std::int64_t misses = 0;
  std::uint32_t last_missed = 0;
  double seconds = 0;
  std::array<std::uint32_t, 4096> buffer{};
  for (std::int64_t first = 0; first < count; first += std::ssize(buffer)) {
    const std::span keys(buffer.data(), std::min(std::ssize(buffer), count - first));
    adds.read(first, keys);
    for (const std::uint32_t key : keys) {
      const std::uint32_t sector = sector_of(key, adds);
      if (sector / kQueueSectors * 0x9E3779B1U >= UINT32_MAX / kOneIn) continue;
      std::int64_t& end = evicted_at[sector];
      if (misses < end) continue;
      end = ++misses + capacity;
      seconds += sector == last_missed + 1 ? costs.sequential_miss : costs.random_miss;
      last_missed = sector;
    }
  }
  return seconds * kOneIn / static_cast<double>(count);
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
    const Prediction window = predict_window(keys, adds, costs, miss_seconds);
    total.spread += weight * window.spread;
    total.hot += weight * window.hot;
    total.misses += weight * window.misses;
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
