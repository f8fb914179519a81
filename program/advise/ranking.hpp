// From a run's rows to the order of its strategies.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/cases.hpp"
#include "harness/json.hpp"

namespace contend::bench {

// A relative error above this is inaccurate. One rounding to bf16 stays below it.
constexpr double kMostRelativeError = 0.01;

struct Standing {
  [[nodiscard]] bool inaccurate() const { return relative_error > kMostRelativeError; }

  std::string strategy;
  std::int64_t keys = 0;  // that it was measured on
  bool on_prefix = false;
  // Over the rounds. Those of a prefix are scaled to all the keys.
  double seconds = 0;
  double least_seconds = 0;
  double most_seconds = 0;
  std::int64_t temp_bytes = 0;
  Advice advice{};
  std::string title{};  // how a sentence names it
  // The worst of the rounds, where the family tries the strategy on real values.
  std::optional<double> relative_error{};
  bool same_bits = true;
};

struct Ranking {
  // Null if it was not measured.
  [[nodiscard]] const Standing* find(const std::string& strategy) const;
  // The fastest of the column that was measured, or null.
  [[nodiscard]] const Standing* best_of(Advice::Column column) const;
  [[nodiscard]] bool wins(const std::string& strategy) const;
  // Whether it may win or be advised: it ran on all the keys, and is accurate if any such is.
  [[nodiscard]] bool qualifies(const Standing& one) const;

  std::vector<Standing> standings;   // the fastest first
  std::vector<std::string> winners;  // the fastest that qualifies, and those tied with it
  std::optional<Standing> ceiling;
  std::map<std::string, std::string> skipped;  // with the reason
  std::map<std::string, std::string> failed;
};

// Whether two times differ by no more than their noise.
bool tied(const Standing& one, const Standing& other);

// Ranks those of `cases` whose `keys` axis is `order`, for a job of `keys` keys.
Ranking rank(const std::vector<Case>& cases, const std::vector<Json>& rows,
             const std::string& order, std::int64_t keys);

}  // namespace contend::bench
