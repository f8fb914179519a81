// From made-up times to the advice.
#include <gtest/gtest.h>

#include <numeric>

#include "program/advise/answer.hpp"
#include "program/advise/figures.hpp"
#include "program/advise/prefixes.hpp"
#include "program/advise/recipes.hpp"
#include "program/advise/text.hpp"
#include "program/record/context.hpp"

namespace contend::bench {
namespace {

// Microseconds a round, by strategy, or by "strategy/order". A negative one is a failure.
using Times = std::map<std::string, std::vector<double>>;

KeyFile file_of(const std::vector<std::uint32_t>& keys, double hottest_share) {
  KeyFile file;
  file.keys = keys;
  file.bins = 1 << 20;
  file.profile = {
      .count = std::ssize(keys), .min = "0", .max = "9", .hottest_share = hottest_share};
  return file;
}

Json advice_on(const KeyFile& file, const std::string& job_name, const Times& times,
               const std::string& type = "f32") {
  const Job job = make_job(job_name, type, file);
  const Family family = family_for(job, file);
  const std::vector<Case> cases = cases_of(family, Preset::quick);
  Record record{{{"gpu_name", "A"}}};
  for (const Case& one : cases) {
    auto found = times.find(one.strategy->name + "/" + one.axes.text("keys"));
    if (found == times.end()) found = times.find(one.strategy->name);
    if (found == times.end()) {
      record.rows.push_back(make_row(one, 0, 1, skipped_result("does not fit")));
      continue;
    }
    for (const double time : found->second) {
      const Json measured = {{"real_time", time}, {"temp_bytes", 2048}};
      record.rows.push_back(make_row(one, 0, 3, time < 0 ? failed_result("wrong") : measured));
    }
  }
  Json answer = profile_answer(file);
  add_advice(answer, job, file.profile, cases, record);
  return answer;
}

Json advice_for(const std::string& job_name, const Times& times,
                const std::vector<std::string>& ignored_keys = {},
                const std::string& type = "f32") {
  KeyFile file = file_of(std::vector<std::uint32_t>(100'000, 9), 1);
  file.ignored_keys = ignored_keys;
  return advice_on(file, job_name, times, type);
}

// No key is frequent. The shares are of the keys that repeat one in their warp, and in their block.
KeyFile with_repeats(double in_warp, double in_block, std::size_t count = 1 << 21) {
  std::vector<std::uint32_t> keys(count);
  std::iota(keys.begin(), keys.end(), 0);
  KeyFile file = file_of(keys, 1e-4);
  file.bins = std::ssize(keys);
  file.profile.warp_collisions = in_warp;
  file.profile.block_collisions = in_block;
  return file;
}

bool says(const Json& text, const std::string& words) {
  return text.get<std::string>().find(words) != std::string::npos;
}

TEST(Advice, RanksByTheMedianAndGivesRatios) {
  const Json answer =
      advice_for("histogram",
                 {{"global", {400}}, {"cub", {300}}, {"tuned", {99, 100, 104}}, {"ceiling", {80}}});
  const Json& best = answer["strategies"][0];
  EXPECT_EQ(answer["winners"], Json({"tuned"}));
  EXPECT_DOUBLE_EQ(best["spread"], 0.05);
  EXPECT_DOUBLE_EQ(best["speedup_over_global"], 4);
  EXPECT_DOUBLE_EQ(best["speedup_over_cub"], 3);
  EXPECT_DOUBLE_EQ(best["share_of_ceiling"], 0.8);
  EXPECT_TRUE(says(answer["code"], "return contend::histogram("));
  EXPECT_FALSE(says(answer["code"], "recipe"));
  EXPECT_TRUE(says(answer_as_text(answer),
                   "* tuned            100 us    5.0%     4.00x     3.00x       80.0%   2.00 KiB"));
}

TEST(Advice, SaysCubWhenCubWinsOrTies) {
  EXPECT_EQ(advice_for("histogram", {{"cub", {100}}, {"tuned", {110}}})["verdict"],
            "Use CUB with int levels: it is the fastest.");
  EXPECT_EQ(advice_for("histogram", {{"cub", {101}}, {"tuned", {100}}})["verdict"],
            "Use CUB with int levels. Within the noise it ties with tuned.");
}

TEST(Advice, ComparesWithTheFasterOfCubsCalls) {
  for (const auto& [with_int, with_float] : {std::pair(300.0, 150.0), std::pair(150.0, 300.0)}) {
    const Json answer = advice_for(
        "histogram", {{"cub", {with_int}}, {"cub_float", {with_float}}, {"tuned", {100}}});
    EXPECT_DOUBLE_EQ(answer["strategies"][0]["speedup_over_cub"], 1.5);
    EXPECT_TRUE(
        says(answer_as_text(answer), with_int < with_float ? "here: cub." : "here: cub_float."));
  }
  const Json answer =
      advice_for("histogram", {{"cub", {150}}, {"cub_float", {100}}, {"tuned", {100}}});
  EXPECT_EQ(answer["call"], "cub_float");
  EXPECT_TRUE(says(answer["code"], "static_cast<float>(bins)"));
}

TEST(Advice, ComparesAScatterWithPairedAddsWhereTheyAreFaster) {
  const Json answer =
      advice_for("scatter", {{"global", {600}}, {"global_paired", {300}}, {"tuned", {200}}});
  EXPECT_DOUBLE_EQ(answer["strategies"][0]["speedup_over_global"], 1.5);
  EXPECT_TRUE(says(answer_as_text(answer), "here: global_paired."));
}

TEST(Advice, SaysCubWhenItsSortWinsAScatter) {
  const Json answer = advice_for("scatter", {{"sort_reduce", {100}}, {"tuned", {200}}});
  EXPECT_EQ(answer["verdict"], "Use CUB's sort and reduce: it is the fastest.");
  EXPECT_TRUE(says(answer["code"], "ReduceByKey"));
  EXPECT_TRUE(says(answer_as_text(answer), "CUB has no scatter-add"));
}

TEST(Advice, WarnsOf16BitAtomicsOnAHotCellButNotOfTheLibrary) {
  const Json answer = advice_for("scatter", {{"global", {100}}}, {}, "bf16");
  EXPECT_EQ(answer["measured_keys"], 1024);
  EXPECT_TRUE(says(answer["notes"].dump(), "16-bit atomics lose accuracy"));
  EXPECT_TRUE(says(answer["notes"].dump(), "contend::scatter_add sums in f32 and rounds once"));
}

TEST(Advice, EveryStrategyThatAUserCanCallHasItsCode) {
  for (const char* job : {"histogram", "scatter", "rows"}) {
    for (const Strategy& one : family_named(job).strategies)
      EXPECT_EQ(one.advice.preference > 0, !recipe(job, one.name).empty())
          << job << "/" << one.name;
  }
}

TEST(Advice, WithAnIgnoredKeyAtomicsCheckTheirBounds) {
  for (const auto& [job, name] :
       {std::pair("histogram", "global"), std::pair("histogram", "warp_merged"),
        std::pair("scatter", "global"), std::pair("scatter", "global_paired"),
        std::pair("scatter", "warp_merged")}) {
    const Times times{{name, {100}}};
    EXPECT_FALSE(says(advice_for(job, times)["code"], "bins")) << job << "/" << name;
    const Json answer = advice_for(job, times, {"-100", "1048576"});
    EXPECT_TRUE(says(answer["code"], "size_t bins")) << job << "/" << name;
    EXPECT_FALSE(says(answer["code"], "replace_ignored")) << job << "/" << name;
    EXPECT_TRUE(says(answer["notes"].dump(), "for the keys that remain"));
  }
}

TEST(Advice, WithAnIgnoredKeyASortNeedsAllItsBits) {
  EXPECT_TRUE(says(advice_for("histogram", {{"sort_runs", {100}}}, {"-1"})["code"], "Pass 32"));
  EXPECT_TRUE(says(advice_for("scatter", {{"sort_reduce", {100}}}, {"-1"})["code"], "Pass 32"));
}

TEST(Advice, AnIgnoredKeyThatIsABinIsReplacedFirst) {
  const Json answer = advice_for("histogram", {{"tuned", {100}}}, {"-100", "0"});
  EXPECT_TRUE(says(answer["code"], "void replace_ignored("));
  EXPECT_TRUE(says(answer["code"], "return contend::histogram("));
  EXPECT_TRUE(says(answer["notes"].dump(), "first replaces it"));
}

TEST(Declaration, AResultFileSaysWhatEachStrategyIs) {
  const Json context =
      make_context({}, Json::object(), cases_of(family_named("scatter"), Preset::quick));
  std::map<std::string, std::string> kinds;
  for (const Json& one : context["families"][0]["strategies"]) {
    if (one.contains("kind")) kinds[one["name"]] = one["kind"];
  }
  EXPECT_EQ(Json(kinds), Json({{"ceiling", "ceiling"}, {"global", "plain"}, {"tuned", "tuned"}}));
}

TEST(Declaration, AResultFileCountsTheDistinctInputsOfASweep) {
  Family family = family_named("rows");
  const Axes narrow = Axes().with("n", "9").with("width", "2");
  const Axes wide = Axes().with("n", "3").with("width", "8");
  family.sweeps = {{"Listed", Preset::quick, {narrow, wide, narrow}, {"tuned"}}};
  const Json context = make_context({}, Json::object(), cases_of(family, Preset::quick));
  EXPECT_EQ(context["families"][0]["sweeps"][0]["input_count"], 2);
}

TEST(Advice, TiesWithinBothSpreadsButNotWithinOne) {
  EXPECT_EQ(
      advice_for("histogram", {{"cub", {100, 105, 110}}, {"tuned", {95, 100, 106}}})["winners"]
          .size(),
      2);
  EXPECT_EQ(
      advice_for("histogram", {{"cub", {104, 105, 900}}, {"tuned", {99, 100, 101}}})["winners"]
          .size(),
      1);
}

TEST(Advice, NamesAWinnerThatCannotBeCalledAndTheGapToOneThatCan) {
  const Json answer = advice_for("histogram", {{"packed", {100}}, {"tuned", {125}}});
  EXPECT_EQ(answer["call"], "tuned");
  EXPECT_TRUE(says(answer["verdict"], "The fastest is packed"));
  EXPECT_TRUE(says(answer["verdict"], "25.0% longer"));
}

TEST(Advice, AStrategyThatFailedOnceIsNotRanked) {
  const Json answer = advice_for("histogram", {{"cub", {200}}, {"tuned", {100, -1, 100}}});
  EXPECT_EQ(answer["call"], "cub");
  EXPECT_TRUE(says(answer_as_text(answer), "FAILED: tuned: wrong"));
}

TEST(Advice, APrefixIsScaledAndNeverWins) {
  const Json answer = advice_for("scatter", {{"lock", {1}}, {"global", {100}}});
  const Json& lock = answer["strategies"][0];
  EXPECT_EQ(lock["measured_keys"], 11'585);  // the greatest n with n (n - 1) <= 2^27
  EXPECT_DOUBLE_EQ(lock["seconds"], 1e-6 * 100'000 / 11'585);
  EXPECT_EQ(answer["winners"], Json({"global"}));
  EXPECT_TRUE(says(answer_as_text(answer), "~ lock would take too long"));
}

TEST(Advice, SaysWhatReorderingWouldChange) {
  const Json answer =
      advice_for("scatter", {{"global", {100}}, {"global/file_sorted", {300}}, {"tuned", {150}}});
  EXPECT_EQ(answer["shuffled"]["effect"],
            "Shuffled: atomicAdd takes the same time, and is still the best choice.");
  EXPECT_EQ(answer["sorted"]["effect"],
            "Sorted: atomicAdd takes 3.00x the time, and the best choice becomes "
            "contend::scatter_add, at 150 us.");
}

TEST(Reason, ManyRepeatsAreNeverCalledFewWherePlainAtomicsWin) {
  const KeyFile file = with_repeats(0.5, 0.943);
  EXPECT_EQ(
      advice_on(file, "scatter",
                {{"global", {100}}, {"warp_merged", {120}}, {"tuned", {150}}})["why"],
      "94.3% of the keys in a block are repeats, and the most frequent key is 0.0100% of all keys. "
      "Even so, no other strategy gains from that: the best of them, contend::warp_add, takes "
      "1.20x the time.");
  EXPECT_TRUE(says(advice_on(file, "histogram", {{"global", {101}}, {"tuned", {100}}})["why"],
                   "contend::histogram, takes the same time."));
  EXPECT_TRUE(says(advice_on(file, "scatter", {{"global", {100}}})["why"],
                   "no other strategy could be compared"));
}

TEST(Reason, FewRepeatsAreNeverBlamedForTheTime) {
  for (const std::size_t count : {1000, 1 << 21}) {
    const KeyFile file = with_repeats(0, 0.002, count);
    EXPECT_EQ(advice_on(file, "scatter", {{"global", {100}}, {"tuned", {110}}})["why"],
              "Only 0.200% of the keys in a block are repeats, and the most frequent key is "
              "0.0100% of all keys, so there is little to merge.");
    EXPECT_TRUE(says(advice_on(file, "scatter", {{"global", {110}}, {"tuned", {100}}})["why"],
                     "The keys seldom collide"));
  }
}

TEST(Advice, ForComputedUpdatesMergingIsSuggestedIfItWinsOrAWarpHasRepeats) {
  const Times times{{"global", {100}}, {"tuned", {150}}};
  const Json merging = advice_on(with_repeats(0.6, 0.943), "scatter", times);
  EXPECT_TRUE(says(merging["if_computed"], "60.0% of the keys in a warp are repeats, so try"));
  EXPECT_TRUE(says(answer_as_text(merging), "This ranking is for updates that are already in"));
  EXPECT_TRUE(says(advice_on(with_repeats(0.02, 0.943), "scatter", times)["if_computed"],
                   "Only 2.00% of the keys in a warp are repeats, so start with atomicAdd"));
  const Times hot_key{{"global", {100}}, {"warp_merged", {40}}};
  EXPECT_TRUE(says(advice_on(with_repeats(0.07, 0.1), "scatter", hot_key)["if_computed"],
                   "contend::warp_add takes 0.400x the time of atomicAdd, so try it there."));
}

TEST(Prefixes, EndBeforeTheKeyThatOccursTooOften) {
  const KeyFile file = file_of({1, 2, 1, 3, 1, 4}, 0.5);
  EXPECT_EQ(prefix_with_hits(file, 2), 4);
  EXPECT_EQ(prefix_with_hits(file, 3), 6);
}

TEST(Prefixes, KeysFarApartAreNoRivals) {
  std::vector<std::uint32_t> keys(1 << 20);
  std::iota(keys.begin(), keys.end(), 0);
  keys[1 << 19] = 0;
  keys.back() = keys[keys.size() - 2];
  EXPECT_EQ(prefix_with_rivals(file_of(keys, 0), 0), keys.size() - 1);
}

TEST(Figures, RoundWithoutMisleading) {
  EXPECT_EQ(three_digits(99.96), "100");
  EXPECT_EQ(three_digits(0.012345), "0.0123");
  EXPECT_EQ(three_digits(12345), "12,300");
  EXPECT_EQ(percent(0.99999), "99.9%");
}

}  // namespace
}  // namespace contend::bench
