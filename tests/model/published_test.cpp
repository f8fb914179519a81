// The figures in docs/cost-model.md are those of the newest published runs.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <regex>

#include "harness/averages.hpp"
#include "program/advise/figures.hpp"
#include "program/model/prediction.hpp"
#include "program/record/file.hpp"
#include "support/key_rules.hpp"

namespace contend::bench {
namespace {

const std::filesystem::path kRoot = CONTEND_SOURCE_DIR;

Record newest_run(const std::string& folder) {
  Record newest{{{"date", ""}}};
  for (const auto& file : std::filesystem::directory_iterator(kRoot / "results" / folder)) {
    Record run = read_result_file(file);
    if (costs_of(run) && run.context["date"] > newest.context["date"]) newest = std::move(run);
  }
  return newest;
}

// The case's own keys. Sorted ones are only drawn alike, since that takes no pass over all of them.
auto keys_of(const std::string& kind, i64 n, i64 bins, double exponent) {
  const auto zipf = std::make_shared<Zipf>(kind == "zipf" ? bins : 1, exponent);
  const KeyRule rule = key_rule(kind == "zipf" ? "uniform" : kind, n, bins);
  return [=](i64 first, std::span<u32> keys) {
    const std::vector<double>& sums = zipf->cumulative;
    const bool is_zipf = kind == "zipf";
    const bool is_sorted = kind == "sorted";
    for (i64 i = first; u32 & key : keys) {
      if (is_zipf) {
        const double draw = static_cast<double>(random_bits(kKeySeed, i) >> 11) * 0x1p-53;
        key = (std::ranges::lower_bound(sums, draw * sums.back()) - sums.begin() + 1) * zipf->step %
              bins;
      } else {
        key = is_sorted ? (first + random_below(kKeySeed, i, keys.size())) * bins / n : rule(i);
      }
      ++i;
    }
    if (is_sorted) std::ranges::sort(keys);
  };
}

struct Outcome {
  double measured;
  Prediction predicted;
};

// Every plain histogram and scatter of stored keys that is long enough for its launch not to
// matter, except those with the axis `op`, which probe other operations and the library's limits.
std::vector<Outcome> outcomes_of(const Record& run, const Costs& costs) {
  std::map<std::string, std::vector<double>> times;
  for (const Json& row : run.rows) {
    if (row.contains("verified"))
      times[row["name"]].push_back(row["real_time"].get<double>() / 1e6);
  }
  const std::regex plain(
      R"((?:histogram|scatter)/global/type:(.)(32|64)/bins:(\d+)/keys:(?!rays)(\w+))"
      R"((?:/work:0)?(?:/skew_percent:(\d+))?/n:(\d+))");
  std::vector<Outcome> outcomes;
  for (auto& [name, seconds] : times) {
    std::smatch axes;
    if (!std::regex_match(name, axes, plain) || std::stoll(axes[6]) < 1 << 22) continue;
    Adds adds{std::stoll(axes[6]), std::stoll(axes[3]), std::stoi(axes[2]) / 8, axes[1] == "f", {}};
    adds.read =
        keys_of(axes[4], adds.count, adds.cells, axes[5].matched ? std::stod(axes[5]) / 100 : 1);
    const bool changes = axes[4] == "sorted" || axes[4] == "late_hot";
    std::ranges::sort(seconds);
    outcomes.push_back({median_of_sorted(seconds), predict(adds, costs, changes ? 10 : 1)});
  }
  return outcomes;
}

std::string accuracy_row(const std::string& gpu, const std::vector<Outcome>& outcomes) {
  std::vector<double> errors;
  int close = 0;
  int close_to_range = 0;
  for (const auto& [measured, predicted] : outcomes) {
    const double ratio = predicted.seconds() / measured;
    errors.push_back(std::abs(ratio - 1));
    close += ratio >= 0.5 && ratio <= 2 ? 1 : 0;
    close_to_range +=
        ratio >= 0.5 && std::min(ratio, predicted.seconds_with_drift / measured) <= 2 ? 1 : 0;
  }
  std::ranges::sort(errors);
  return fmt::format("| {} | {} | {:.1f}% | {} | {} |", gpu, outcomes.size(),
                     100 * median_of_sorted(errors), close, close_to_range);
}

TEST(CostModel, ThePageHasTheConstantsAndTheErrorsOfThePublishedRuns) {
  const std::string page = read_file(kRoot / "docs/cost-model.md");
  const auto expect_text = [&](const std::string& text) {
    EXPECT_NE(page.find(text), std::string::npos) << "docs/cost-model.md should have: " << text;
  };
  std::vector<Costs> cards;
  for (const auto& [gpu, folder] :
       {std::pair("H100", "nvidia-h100-80gb-hbm3"), std::pair("H200", "nvidia-h200")}) {
    const Record run = newest_run(folder);
    cards.push_back(costs_of(run).value_or(Costs{}));
    expect_text(accuracy_row(gpu, outcomes_of(run, cards.back())));
  }
  const auto expect_row = [&](const char* title, double Costs::*constant, double unit,
                              const char* name) {
    expect_text(fmt::format("| {0} | {1} {3} | {2} {3} |", title,
                            three_digits(cards[0].*constant / unit),
                            three_digits(cards[1].*constant / unit), name));
  };
  expect_row("Spread turn", &Costs::spread_turn, 1e-12, "ps");
  expect_row("Queued turn", &Costs::queued_turn, 1e-12, "ps");
  expect_row("Float turn", &Costs::float_turn, 1e-12, "ps");
  expect_row("Queued miss", &Costs::queued_miss, 1e-12, "ps");
  expect_row("Random miss", &Costs::random_miss, 1e-12, "ps");
  expect_row("Sequential miss", &Costs::sequential_miss, 1e-12, "ps");
  expect_row("Returning turn", &Costs::returning_turn, 1e-12, "ps");
  expect_row("Compare turn", &Costs::compare_turn, 1e-12, "ps");
  expect_row("Bank turn", &Costs::bank_turn, 1e-12, "ps");
  expect_row("Retry round", &Costs::retry_round, 1e-12, "ps");
  expect_row("Cache", &Costs::cache_bytes, 1 << 20, "MiB");

  const std::vector<Costs> built_in = published_costs();
  for (const Costs& card : cards) {
    const auto found = std::ranges::find(built_in, card.gpu_name, &Costs::gpu_name);
    ASSERT_NE(found, built_in.end()) << card.gpu_name;
    EXPECT_EQ(found->random_miss, card.random_miss);
  }
}

}  // namespace
}  // namespace contend::bench
