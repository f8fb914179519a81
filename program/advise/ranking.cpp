#include "program/advise/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/averages.hpp"

namespace contend::bench {
namespace {

// Three rounds can agree by luck, so these are the least noise that is assumed.
constexpr double kLeastNoiseShare = 0.02;
constexpr double kLeastNoiseSeconds = 0.5e-6;

void add_accuracy(const Json& row, Standing& standing) {
  if (!row.contains("relative_error")) return;
  const Json& error = row["relative_error"];  // null if it is not finite
  double size = std::numeric_limits<double>::infinity();
  if (error.is_number()) size = error.get<double>();
  standing.relative_error = std::max(standing.relative_error.value_or(0), size);
  standing.same_bits = standing.same_bits && row.value("same_bits", 0) == 1;
}

// A kernel that users cannot call goes by its name, as in the table of times.
std::string title_in_advice(const Strategy& strategy) {
  if (strategy.own) return "your " + strategy.name;
  const bool can_be_called = strategy.advice.preference > 0 || strategy.advice.deterministic;
  return can_be_called && !strategy.title.empty() ? strategy.title : strategy.name;
}

void place(const Case& one, const std::vector<Json>& rows, std::int64_t keys, Ranking& ranking) {
  const std::string& name = one.strategy->name;
  Standing standing{name, one.axes.number("n"), one.axes.number("n") < keys};
  standing.advice = one.strategy->advice;
  standing.title = title_in_advice(*one.strategy);
  const double scale = 1e-6 * static_cast<double>(keys) / static_cast<double>(standing.keys);
  std::vector<double> times;
  for (const Json& row : rows) {
    if (row["name"] != one.name) continue;
    if (row.contains("error_message")) {
      ranking.failed[name] = row["error_message"];
    } else if (row.contains("skip_message")) {
      ranking.skipped[name] = row["skip_message"];
    } else {
      times.push_back(row["real_time"].get<double>() * scale);
      standing.temp_bytes = row["temp_bytes"];
      add_accuracy(row, standing);
    }
  }
  if (times.empty() || ranking.failed.contains(name) || ranking.skipped.contains(name)) return;
  std::sort(times.begin(), times.end());
  standing.seconds = median_of_sorted(times);
  standing.least_seconds = times.front();
  standing.most_seconds = times.back();
  if (one.strategy->role == Role::reference) {
    ranking.ceiling = standing;
  } else {
    ranking.standings.push_back(standing);
  }
}

}  // namespace

const Standing* Ranking::find(const std::string& strategy) const {
  for (const Standing& one : standings) {
    if (one.strategy == strategy) return &one;
  }
  return nullptr;
}

const Standing* Ranking::best_of(Advice::Column column) const {
  for (const Standing& one : standings) {
    if (one.advice.column == column) return &one;
  }
  return nullptr;
}

bool Ranking::wins(const std::string& strategy) const {
  return std::find(winners.begin(), winners.end(), strategy) != winners.end();
}

bool Ranking::qualifies(const Standing& one) const {
  if (one.on_prefix) return false;  // the rest of the keys may be harder
  return !one.inaccurate() || std::ranges::all_of(standings, [](const Standing& other) {
    return other.on_prefix || other.inaccurate();
  });
}

bool tied(const Standing& one, const Standing& other) {
  // The lesser of the two spreads, so that one stray round does not make a slow strategy a winner.
  const double spread =
      std::min(one.most_seconds - one.least_seconds, other.most_seconds - other.least_seconds);
  const double share = kLeastNoiseShare * std::min(one.seconds, other.seconds);
  return std::abs(one.seconds - other.seconds) <= std::max({spread, share, kLeastNoiseSeconds});
}

Ranking rank(const std::vector<Case>& cases, const std::vector<Json>& rows,
             const std::string& order, std::int64_t keys) {
  Ranking ranking;
  for (const Case& one : cases) {
    if (one.axes.is("keys", order)) place(one, rows, keys, ranking);
  }
  std::stable_sort(ranking.standings.begin(), ranking.standings.end(),
                   [](const Standing& a, const Standing& b) { return a.seconds < b.seconds; });
  const Standing* best = nullptr;
  for (const Standing& one : ranking.standings) {
    if (!ranking.qualifies(one)) continue;
    if (best == nullptr) best = &one;
    if (tied(one, *best)) ranking.winners.push_back(one.strategy);
  }
  return ranking;
}

}  // namespace contend::bench
