#include "advise/sentences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "advise/figures.hpp"
#include "advise/recipes.hpp"

namespace contend::bench {
namespace {

std::string spoken(const Job& job, const std::string& strategy) {
  if (strategy == "cub") return "CUB";
  if (strategy == "cub_float") return "CUB with float levels";
  if (strategy == "global_paired") return "atomicAdd on pairs";
  if (strategy == "sort_runs") return "CUB's sort and run-length encoding";
  if (strategy == "sort_reduce") return "CUB's sort and reduce-by-key";
  if (strategy == "global") return "plain atomicAdd";
  if (strategy == "warp_merged") return "contend::warp_add";
  if (strategy != "tuned") return strategy;
  return job.name == "histogram" ? "contend::histogram" : "contend::scatter_add";
}

// What a strategy does in place of one global atomic a key.
std::string technique(const Job& job, const std::string& strategy) {
  const std::map<std::string, std::string> techniques{
      {"warp_merged", "sends one atomic for each distinct key of a warp"},
      {"run_merged", "sends one atomic for each run of equal keys"},
      {"sort_runs", "sorts the keys and needs no atomic on the output"},
      {"sort_reduce", "sorts the items and needs no atomic on the output"},
      {"fixed_point", "adds integers, which the GPU does faster than floats"},
      {"hot_cache", "merges runs and counts the hot keys in shared memory"},
      {"partitioned", "splits the keys until each part is counted in shared memory"},
      {"cub", "merges runs and counts in a copy of the bins for each block"},
      {"cub_float", "merges runs and counts in a copy of the bins for each block"},
      {"global_paired", "adds pairs, which need no compare-and-swap loop"},
      {"lock", "adds under a lock that is seldom taken"},
      {"cas_loop", "seldom has to retry"},
  };
  if (const auto known = techniques.find(strategy); known != techniques.end()) return known->second;
  return job.name == "scatter" ? "sums in shared memory first" : "counts in shared memory first";
}

}  // namespace

std::string strategy_to_call(const Job& job, const Ranking& ranking) {
  for (const char* strategy : {"global", "global_paired", "cub", "cub_float", "tuned",
                               "warp_merged", "sort_runs", "sort_reduce"}) {
    if (ranking.wins(strategy)) return strategy;
  }
  for (const Standing& one : ranking.standings) {
    if (!one.on_prefix && !recipe(job.name, one.strategy).empty()) return one.strategy;
  }
  return {};
}

std::string verdict(const Job& job, const Ranking& ranking) {
  const std::string call = strategy_to_call(job, ranking);
  const std::string& first = ranking.winners.front();
  if (call.empty()) return fmt::format("The fastest is {}, a kernel of the benchmark's.", first);
  if (!ranking.wins(call)) {
    return fmt::format(
        "The fastest is {}, which is not a library call: see benchmarks/{}.cu. The fastest call is "
        "{}, which takes {} longer.",
        first, job.name, spoken(job, call),
        percent(ranking.find(call)->seconds / ranking.find(first)->seconds - 1));
  }
  std::vector<std::string> others;
  for (const std::string& winner : ranking.winners) {
    if (winner != call) others.push_back(winner);
  }
  if (others.empty()) return fmt::format("Use {}: it is the fastest.", spoken(job, call));
  return fmt::format("Use {}. Within the noise it ties with {}.", spoken(job, call),
                     fmt::join(others, ", "));
}

std::string reason(const Job& job, const Ranking& ranking, const Profile& profile) {
  const std::string call = strategy_to_call(job, ranking);
  const std::string& winner = ranking.wins(call) ? call : ranking.winners.front();
  const std::string collisions =
      fmt::format("{} of a block's keys repeat and the hottest key has {} of all",
                  percent(profile.block_collisions), percent(profile.hottest_share));
  constexpr double kClose = 1.25;
  const Standing* plain = ranking.find("global");
  if (is_small(job) && plain != nullptr &&
      plain->seconds < kClose * ranking.find(winner)->seconds) {
    return fmt::format("{}, but with so few keys that costs too little to repay much extra work.",
                       collisions);
  }
  if (winner == "global")
    return fmt::format("Only {}, too little for merging to repay its cost.", collisions);
  // Below both, few atomics ever wait for another on their address.
  constexpr double kFewRepeats = 0.1;
  constexpr double kCoolKey = 0.01;
  const bool collide = profile.block_collisions >= kFewRepeats || profile.hottest_share >= kCoolKey;
  return fmt::format(
      "{}, while {} {}.",
      collide ? collisions + "; plain atomics on one address take turns"
              : "The keys seldom collide, but plain atomics take each to the L2 cache by itself",
      spoken(job, winner), technique(job, winner));
}

std::string effect_of_order(const Job& job, const Ranking& own, const Ranking& reordered,
                            const std::string& done) {
  const std::string call = strategy_to_call(job, own);
  const Standing* before = own.find(call);
  const Standing* after = reordered.find(call);
  if (before == nullptr || after == nullptr) return done + ": not measured.";
  std::string text = fmt::format(
      "{}: {} takes {}", done, spoken(job, call),
      tied(*before, *after)
          ? "the same time"
          : fmt::format("{}x the time", three_digits(after->seconds / before->seconds)));
  const std::string new_call = strategy_to_call(job, reordered);
  if (new_call.empty() || tied(*after, *reordered.find(new_call)))
    return text + ", and is still the one to call.";
  return text + fmt::format(", and the one to call becomes {}, at {}.", spoken(job, new_call),
                            duration(reordered.find(new_call)->seconds));
}

bool is_small(const Job& job) {
  // A microsecond or two of an H100's bandwidth, beside about five for any launch.
  constexpr std::int64_t kSmallBytes = 4 << 20;
  const std::int64_t key_bytes = job.type == "u8" ? 1 : 4;
  return job.keys * key_bytes <= kSmallBytes;
}

}  // namespace contend::bench
