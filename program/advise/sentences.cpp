#include "program/advise/sentences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "program/advise/figures.hpp"

namespace contend::bench {
namespace {

std::string title_of(const Ranking& ranking, const std::string& strategy) {
  const std::string& title = ranking.find(strategy)->advice.title;
  return title.empty() ? strategy : title;
}

}  // namespace

std::string strategy_to_call(const Ranking& ranking) {
  const Standing* call = nullptr;
  for (const Standing& one : ranking.standings) {
    if (one.on_prefix || one.advice.preference == 0) continue;
    if (call == nullptr ||
        (ranking.wins(one.strategy) && one.advice.preference < call->advice.preference))
      call = &one;
  }
  return call == nullptr ? "" : call->strategy;
}

std::string verdict(const Job& job, const Ranking& ranking) {
  const std::string call = strategy_to_call(ranking);
  const std::string& first = ranking.winners.front();
  if (call.empty()) return fmt::format("The fastest is {}, a kernel of the benchmark's.", first);
  if (!ranking.wins(call)) {
    return fmt::format(
        "The fastest is {}, which is not a library call: see benchmarks/{}.cu. The fastest call is "
        "{}, which takes {} longer.",
        first, job.name, title_of(ranking, call),
        percent(ranking.find(call)->seconds / ranking.find(first)->seconds - 1));
  }
  std::vector<std::string> others;
  for (const std::string& winner : ranking.winners) {
    if (winner != call) others.push_back(winner);
  }
  if (others.empty()) return fmt::format("Use {}: it is the fastest.", title_of(ranking, call));
  return fmt::format("Use {}. Within the noise it ties with {}.", title_of(ranking, call),
                     fmt::join(others, ", "));
}

std::string reason(const Job& job, const Ranking& ranking, const Profile& profile) {
  const std::string call = strategy_to_call(ranking);
  const std::string& winner = ranking.wins(call) ? call : ranking.winners.front();
  const std::string collisions =
      fmt::format("{} of a block's keys repeat and the hottest key has {} of all",
                  percent(profile.block_collisions), percent(profile.hottest_share));
  constexpr double kClose = 1.25;
  const Standing* plain = ranking.best_of(Advice::Column::atomics);
  if (is_small(job) && plain != nullptr &&
      plain->seconds < kClose * ranking.find(winner)->seconds) {
    return fmt::format("{}, but with so few keys that costs too little to repay much extra work.",
                       collisions);
  }
  const std::string& technique = ranking.find(winner)->advice.technique;
  if (technique.empty())
    return fmt::format("Only {}, too little for merging to repay its cost.", collisions);
  // Below both, few atomics ever wait for another on their address.
  constexpr double kFewRepeats = 0.1;
  constexpr double kCoolKey = 0.01;
  const bool collide = profile.block_collisions >= kFewRepeats || profile.hottest_share >= kCoolKey;
  return fmt::format(
      "{}, while {} {}.",
      collide ? collisions + "; plain atomics on one address take turns"
              : "The keys seldom collide, but plain atomics take each to the L2 cache by itself",
      title_of(ranking, winner), technique);
}

std::string effect_of_order(const Ranking& own, const Ranking& reordered, const std::string& done) {
  const std::string call = strategy_to_call(own);
  const Standing* before = own.find(call);
  const Standing* after = reordered.find(call);
  if (before == nullptr || after == nullptr) return done + ": not measured.";
  std::string text = fmt::format(
      "{}: {} takes {}", done, title_of(own, call),
      tied(*before, *after)
          ? "the same time"
          : fmt::format("{}x the time", three_digits(after->seconds / before->seconds)));
  const std::string new_call = strategy_to_call(reordered);
  if (new_call.empty() || tied(*after, *reordered.find(new_call)))
    return text + ", and is still the one to call.";
  return text + fmt::format(", and the one to call becomes {}, at {}.",
                            title_of(reordered, new_call),
                            duration(reordered.find(new_call)->seconds));
}

bool is_small(const Job& job) {
  // A microsecond or two of an H100's bandwidth, beside about five for any launch.
  constexpr std::int64_t kSmallBytes = 4 << 20;
  const std::int64_t key_bytes = job.type == "u8" ? 1 : 4;
  return job.keys * key_bytes <= kSmallBytes;
}

}  // namespace contend::bench
