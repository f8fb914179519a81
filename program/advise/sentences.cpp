#include "program/advise/sentences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "program/advise/figures.hpp"

namespace contend::bench {
namespace {

// Below both, few atomics ever wait for another on their address.
constexpr double kFewRepeats = 0.1;
constexpr double kCoolKey = 0.01;

std::string title_of(const Ranking& ranking, const std::string& strategy) {
  return ranking.find(strategy)->title;
}

// The fastest on all the keys, if it is faster than the winners and only its error kept it out.
const Standing* faster_but_inaccurate(const Ranking& ranking) {
  const Standing& first = *std::ranges::find(ranking.standings, false, &Standing::on_prefix);
  const bool lost = !ranking.qualifies(first) && !tied(first, *ranking.find(ranking.winners[0]));
  return lost ? &first : nullptr;
}

std::string time_beside(const Standing& one, const Standing& other) {
  if (tied(one, other)) return "the same time";
  return fmt::format("{}x the time", three_digits(one.seconds / other.seconds));
}

std::string choice(const Job& job, const Ranking& ranking) {
  const std::string call = strategy_to_call(ranking);
  const std::string& first = ranking.winners.front();
  const char* fastest = faster_but_inaccurate(ranking) ? "fastest accurate strategy" : "fastest";
  if (call.empty())
    return fmt::format("The {} is {}, a benchmark kernel with no library call.", fastest, first);
  if (!ranking.wins(call)) {
    return fmt::format(
        "The {} is {}, which is not a library call: see benchmarks/{}/. The fastest call is "
        "{}, which takes {} longer.",
        fastest, first, job.name, title_of(ranking, call),
        percent(ranking.find(call)->seconds / ranking.find(first)->seconds - 1));
  }
  std::vector<std::string> others;
  for (const std::string& winner : ranking.winners) {
    if (winner != call) others.push_back(winner);
  }
  if (others.empty()) return fmt::format("Use {}: it is the {}.", title_of(ranking, call), fastest);
  return fmt::format("Use {}. Within the noise it ties with {}.", title_of(ranking, call),
                     fmt::join(others, ", "));
}

// For keys that collide, where plain atomics win anyway. The keys do not say why, so give the
// times.
std::string nearest_rival(const Ranking& ranking, const Standing& plain) {
  const auto other = std::ranges::find_if(ranking.standings, [&](const Standing& one) {
    return &one != &plain && ranking.qualifies(one);
  });
  if (other == ranking.standings.end()) return "But no other strategy could be compared.";
  return fmt::format("Even so, no other strategy gains from that: the best of them, {}, takes {}.",
                     other->title, time_beside(*other, plain));
}

std::string first_try_in_kernel(const Job& job, const Ranking& ranking, const Profile& profile) {
  if (job.adds_rows()) return "Start with atomics there.";
  const Standing* plain = ranking.find("global");
  const Standing* merged = ranking.find("warp_merged");
  if (plain != nullptr && merged != nullptr && merged->seconds < plain->seconds &&
      !tied(*merged, *plain)) {
    return fmt::format("On these keys {} takes {} of {}, so try it there.", merged->title,
                       time_beside(*merged, *plain), plain->title);
  }
  const std::string repeats =
      percent(profile.warp_collisions) + " of the keys in a warp are repeats";
  return profile.warp_collisions >= kFewRepeats
             ? repeats + ", so try both atomicAdd and contend::warp_add there."
             : "Only " + repeats + ", so start with atomicAdd there.";
}

}  // namespace

std::string strategy_to_call(const Ranking& ranking) {
  const Standing* call = nullptr;
  for (const Standing& one : ranking.standings) {
    if (!ranking.qualifies(one) || one.advice.preference == 0) continue;
    if (call == nullptr ||
        (ranking.wins(one.strategy) && one.advice.preference < call->advice.preference))
      call = &one;
  }
  return call == nullptr ? "" : call->strategy;
}

std::string verdict(const Job& job, const Ranking& ranking) {
  std::string text = choice(job, ranking);
  const Standing& winner = *ranking.find(ranking.winners.front());
  if (winner.inaccurate()) {
    return text + fmt::format(" But no strategy was accurate: {} has a relative error of {}.",
                              winner.strategy, error_size(*winner.relative_error));
  }
  const Standing* faster = faster_but_inaccurate(ranking);
  if (faster == nullptr) return text;
  return text + fmt::format(" {} takes {}, but has a relative error of {}.", faster->strategy,
                            time_beside(*faster, winner), error_size(*faster->relative_error));
}

std::string reason(const Job& job, const Ranking& ranking, const Profile& profile) {
  const std::string call = strategy_to_call(ranking);
  const std::string& winner = ranking.wins(call) ? call : ranking.winners.front();
  const std::string collisions = fmt::format(
      "{} of the keys in a block are repeats, and the most frequent key is {} of all keys",
      percent(profile.block_collisions), percent(profile.hottest_share));
  const std::string& technique = ranking.find(winner)->advice.technique;
  if (faster_but_inaccurate(ranking) && !technique.empty()) {
    return fmt::format("{}; atomics round the sum after every add, while {} {}.", collisions,
                       title_of(ranking, winner), technique);
  }
  const bool collide = profile.block_collisions >= kFewRepeats || profile.hottest_share >= kCoolKey;
  if (technique.empty() && !collide)
    return fmt::format("Only {}, so there is little to merge.", collisions);
  constexpr double kClose = 1.25;
  const Standing* plain = ranking.find("global");
  if (collide && is_small(job) && plain != nullptr &&
      plain->seconds < kClose * ranking.find(winner)->seconds) {
    return fmt::format("{}, but with so few keys there is little to gain from avoiding collisions.",
                       collisions);
  }
  if (technique.empty()) return collisions + ". " + nearest_rival(ranking, *ranking.find(winner));
  const std::string scattered =
      fmt::format("The keys seldom collide, but plain atomics send {} to the L2 cache separately",
                  job.adds_rows() ? "each word of a row" : "each");
  return fmt::format(
      "{}, while {} {}.",
      collide ? collisions + "; plain atomics on one address run one at a time" : scattered,
      title_of(ranking, winner), technique);
}

std::string if_computed(const Job& job, const Ranking& ranking, const Profile& profile) {
  return fmt::format(
      "This ranking is for updates that are already in memory. If a kernel computes them, adding "
      "them in that kernel avoids storing them, and may be faster. {} To time your kernel each "
      "way, see docs/any-kernel.md.",
      first_try_in_kernel(job, ranking, profile));
}

std::string accuracy(const Ranking& ranking) {
  const Standing* call = ranking.find(strategy_to_call(ranking));
  if (call == nullptr || !call->relative_error) return {};
  std::string text =
      fmt::format("{} has a relative error of {}.", title_of(ranking, call->strategy),
                  error_size(*call->relative_error));
  const Standing* best = call;
  const Standing* deterministic = nullptr;
  for (const Standing& one : ranking.standings) {
    if (one.on_prefix) continue;
    if (one.relative_error && one.relative_error < best->relative_error) best = &one;
    if (one.advice.deterministic) deterministic = &one;
  }
  constexpr double kWorthSaying = 1.5;
  if (*call->relative_error > kWorthSaying * *best->relative_error) {
    text += fmt::format(" The smallest error is {}, with {}.", error_size(*best->relative_error),
                        title_of(ranking, best->strategy));
  }
  if (deterministic == call) return text + " It gives the same bits on every run.";
  if (deterministic == nullptr) return text;
  return text + fmt::format(" For the same bits on every run, use {}, which takes {}.",
                            title_of(ranking, deterministic->strategy),
                            time_beside(*deterministic, *call));
}

std::string effect_of_order(const Ranking& own, const Ranking& reordered, const std::string& done) {
  const std::string call = strategy_to_call(own);
  const Standing* before = own.find(call);
  const Standing* after = reordered.find(call);
  if (before == nullptr || after == nullptr) return done + ": not measured.";
  std::string text =
      fmt::format("{}: {} takes {}", done, title_of(own, call), time_beside(*after, *before));
  if (after->inaccurate() && !before->inaccurate()) text += " but is inaccurate";
  const std::string new_call = strategy_to_call(reordered);
  if (new_call.empty() && !reordered.qualifies(*after)) return text + ".";
  if (new_call.empty() || (reordered.qualifies(*after) && tied(*after, *reordered.find(new_call))))
    return text + ", and is still the best choice.";
  return text + fmt::format(", and the best choice becomes {}, at {}.",
                            title_of(reordered, new_call),
                            duration(reordered.find(new_call)->seconds));
}

bool is_small(const Job& job) {
  // A microsecond or two of an H100's bandwidth, beside about five for any launch.
  constexpr std::int64_t kSmallBytes = 4 << 20;
  if (job.adds_rows()) return job.keys * (8 + job.row_bytes()) <= kSmallBytes;
  const std::int64_t key_bytes = job.type == "u8" ? 1 : 4;
  return job.keys * key_bytes <= kSmallBytes;
}

}  // namespace contend::bench
