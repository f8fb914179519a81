#include "program/model/costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/averages.hpp"

namespace contend::bench {

extern const char* const published_excerpts;

namespace {

// Seconds per add, or 0 if the run lacks the case.
double time_per_add(const Record& run, const char* type, const char* pattern,
                    std::int64_t footprint) {
  const std::string name =
      fmt::format("atomics/global/op:add/type:{}/pattern:{}/footprint:{}/n:{}", type, pattern,
                  footprint, footprint == 4 ? 1 << 22 : 1 << 28);
  std::vector<double> times;
  for (const Json& row : run.rows) {
    if (row["name"] == name && row.contains("verified"))
      times.push_back(1 / row["items_per_second"].get<double>());
  }
  std::ranges::sort(times);
  return times.empty() ? 0 : median_of_sorted(times);
}

}  // namespace

std::optional<Costs> costs_of(const Record& run) {
  constexpr std::int64_t kCached = 1 << 20;
  constexpr std::int64_t kUncached = 1 << 30;
  constexpr int kWordsPerSector = 8;
  constexpr int kThreadsPerSm = 2048;  // some GPUs hold half as many, which changes little
  if (run.context.value("backend", "cuda") != "cuda") return {};
  bool complete = true;
  const auto time = [&](const char* type, const char* pattern, std::int64_t footprint) {
    const double seconds = time_per_add(run, type, pattern, footprint);
    complete = complete && seconds > 0;
    return seconds;
  };
  Costs costs{.gpu_name = run.context.value("gpu_name", ""),
              .threads_at_once = run.context.value("sm_count", std::int64_t{1}) * kThreadsPerSm,
              .spread_turn = time("u32", "random", kCached),
              .queued_turn = time("u32", "one_address", 4),
              .float_turn = time("f32", "one_address", 4)};
  costs.sequential_miss = kWordsPerSector * time("u32", "coalesced", kUncached) - costs.spread_turn;

  // A random add misses with a chance of 1 - cache_bytes / footprint. The largest footprint, and
  // the smallest that clearly misses, give two equations for that size and the cost of a miss.
  const auto excess = [&](std::int64_t footprint) {
    return time("u32", "random", footprint) - costs.spread_turn;
  };
  std::int64_t middle = 4 * kCached;
  while (4 * middle < kUncached && excess(middle) < costs.spread_turn / 2) middle *= 4;
  const double some = excess(middle);
  const double most = excess(kUncached);
  if (!complete) return {};
  costs.cache_bytes = std::max<double>(
      kCached, (most - some) / (most / static_cast<double>(middle) - some / kUncached));
  costs.random_miss = most / (1 - costs.cache_bytes / kUncached);
  return costs;
}

std::vector<Costs> published_costs() {
  Json runs = Json::parse(published_excerpts);
  std::sort(runs.begin(), runs.end(), [](const Json& a, const Json& b) {
    return a["context"]["date"] < b["context"]["date"];
  });
  std::map<std::string, Costs> newest;
  for (const Json& run : runs) {
    if (auto costs = costs_of({run["context"], run["benchmarks"].get<std::vector<Json>>()}))
      newest[costs->gpu_name] = *costs;
  }
  std::vector<Costs> all;
  all.reserve(newest.size());
  for (const auto& [name, costs] : newest) all.push_back(costs);
  return all;
}

}  // namespace contend::bench
