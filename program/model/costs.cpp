#include "program/model/costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/averages.hpp"

namespace contend::bench {

extern const char* const published_excerpts;

namespace {

constexpr std::int64_t kCached = 1 << 20;
constexpr std::int64_t kUncached = 1 << 30;

std::string adds_case(const char* type, const char* pattern, std::int64_t footprint,
                      const char* strategy = "global") {
  return fmt::format("atomics/{}/op:add/type:{}/pattern:{}/footprint:{}/n:{}", strategy, type,
                     pattern, footprint, footprint == 4 ? 1 << 22 : 1 << 28);
}

std::string banks_case(const char* type, int ways) {
  return fmt::format(
      "atomics/global/op:add/type:{}/memory:shared/bank_ways:{}/footprint:16777216/passes:256",
      type, ways);
}

constexpr int kHotOneIn = 16;
constexpr std::int64_t kHotFootprint = 256 << 20;
const std::string kHotAmongMisses = fmt::format(
    "atomics/global/op:add/type:u32/pattern:hot_among_random/hot_one_in:{}/footprint:{}/n:{}",
    kHotOneIn, kHotFootprint, 1 << 26);

// `seconds` is per add of that case.
double queued_miss_from(double seconds, const Costs& costs) {
  const double hot_share = 1.0 / kHotOneIn;
  const double miss_share = (1 - hot_share) * (1 - costs.cache_bytes / kHotFootprint);
  const double explained = (1 - hot_share) * costs.spread_turn + hot_share * costs.queued_turn +
                           miss_share * costs.random_miss;
  return miss_share > 0 ? std::max(0.0, (seconds - explained) / hot_share / miss_share) : 0;
}

// Seconds per operation, or 0 if the run lacks the case.
double time_of_case(const Record& run, const std::string& name) {
  std::vector<double> times;
  for (const Json& row : run.rows) {
    if (row["name"] == name && row.contains("verified"))
      times.push_back(1 / row["items_per_second"].get<double>());
  }
  std::ranges::sort(times);
  return times.empty() ? 0 : median_of_sorted(times);
}

// `time` gives the seconds per operation of the case with a name.
template <class Time>
Costs costs_from(Time time) {
  constexpr int kWordsPerSector = 8;
  constexpr int kLanes = 32;
  Costs costs;
  costs.spread_turn = time(adds_case("u32", "random", kCached));
  costs.queued_turn = time(adds_case("u32", "one_address", 4));
  costs.float_turn = time(adds_case("f32", "one_address", 4));
  costs.sequential_miss =
      kWordsPerSector * time(adds_case("u32", "coalesced", kUncached)) - costs.spread_turn;
  costs.returning_turn = time(adds_case("u32", "random", kCached, "global_returning"));
  costs.compare_turn =
      kWordsPerSector *
      time("atomics/global_returning/op:cas/type:u32/memory:global/footprint:16777216/passes:32");
  costs.bank_turn = time(banks_case("u32", kLanes));
  costs.retry_round = kLanes * time(banks_case("f32", 1)) - costs.bank_turn;

  // A random add misses with a chance of 1 - cache_bytes / footprint. The largest footprint, and
  // the smallest that clearly misses, give two equations for that size and the cost of a miss.
  const auto excess = [&](std::int64_t footprint) {
    return time(adds_case("u32", "random", footprint)) - costs.spread_turn;
  };
  std::int64_t middle = 4 * kCached;
  while (excess(middle) < costs.spread_turn / 2 && 4 * middle < kUncached) middle *= 4;
  const double some = excess(middle);
  const double most = excess(kUncached);
  costs.cache_bytes = std::max<double>(
      kCached, (most - some) / (most / static_cast<double>(middle) - some / kUncached));
  costs.random_miss = most / (1 - costs.cache_bytes / kUncached);
  return costs;
}

}  // namespace

std::vector<std::string> cost_cases() {
  // With equal times no footprint seems to miss, so that every one is asked for.
  std::vector<std::string> names{kHotAmongMisses};
  costs_from([&](const std::string& name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
    return 1.0;
  });
  return names;
}

std::optional<Costs> costs_of(const Record& run) {
  constexpr int kThreadsPerSm = 2048;  // some GPUs hold half as many, which changes little
  if (run.context.value("backend", "cuda") != "cuda") return {};
  bool complete = true;
  Costs costs = costs_from([&](const std::string& name) {
    const double seconds = time_of_case(run, name);
    complete = complete && seconds > 0;
    return seconds;
  });
  if (!complete) return {};
  costs.queued_miss = queued_miss_from(time_of_case(run, kHotAmongMisses), costs);
  costs.gpu_name = run.context.value("gpu_name", "");
  costs.sm_count = run.context.value("sm_count", std::int64_t{1});
  costs.threads_at_once = costs.sm_count * kThreadsPerSm;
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
