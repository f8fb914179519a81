// The advice on adding rows: what is measured of a file, and how made-up errors change the verdict.
#include <gtest/gtest.h>

#include "program/advise/answer.hpp"
#include "program/advise/rows_job.hpp"
#include "program/advise/text.hpp"
#include "program/output.hpp"

namespace contend::bench {
namespace {

using testing::IsSubstring;

const Json kLargeGpu = {{"memory_bytes", 80LL << 30}, {"compute_capability", "9.0"}};

// `count` keys that go through `distinct` of the bins in turn.
KeyFile keys_in_turn(std::int64_t count, std::int64_t distinct, std::int64_t bins) {
  std::vector<std::uint32_t> keys(count);
  for (std::int64_t i = 0; i < count; ++i) keys[i] = i % distinct;
  KeyFile file;
  file.keys = std::move(keys);
  file.bins = bins;
  file.profile = {.count = count,
                  .distinct = distinct,
                  .min = "0",
                  .max = std::to_string(distinct - 1),
                  .hottest_share = 1.0 / static_cast<double>(distinct)};
  return file;
}

// What the cases on the file's own order say, by strategy.
template <class Read>
Json by_strategy(const Job& job, const KeyFile& file, Read read) {
  const Family family = family_for(job, file);
  Json found;
  for (const Case& one : cases_for(job, family)) {
    if (one.axes.is("keys", kFileOrder)) found[one.strategy->name] = read(one);
  }
  return found;
}

Json lengths(const std::string& type, int width, const KeyFile& file, const Json& gpu) {
  return by_strategy(make_rows_job(type, width, file, gpu), file,
                     [](const Case& one) { return one.axes.number("n"); });
}

std::string refusal_of(const KeyFile& file, int width, const Json& gpu) {
  try {
    make_rows_job("f32", width, file, gpu);
  } catch (const UsageError& error) {
    return error.what();
  }
  return {};
}

struct Outcome {
  double microseconds;
  Json relative_error;
};

// `outcomes` are by strategy, or by "strategy/order".
Json advice_on_rows(const std::map<std::string, Outcome>& outcomes,
                    const std::vector<std::string>& ignored_keys = {},
                    std::int64_t count = 100'000) {
  KeyFile file = keys_in_turn(count, 10, 10);
  file.ignored_keys = ignored_keys;
  const Job job = make_rows_job("bf16", 64, file, kLargeGpu);
  const Family family = family_for(job, file);
  const std::vector<Case> cases = cases_for(job, family);
  Record record{{{"gpu_name", "A"}}};
  for (const Case& one : cases) {
    auto found = outcomes.find(one.strategy->name + "/" + one.axes.text("keys"));
    if (found == outcomes.end()) found = outcomes.find(one.strategy->name);
    if (found == outcomes.end()) continue;
    record.rows.push_back(make_row(one, 0, 1,
                                   {{"real_time", found->second.microseconds},
                                    {"temp_bytes", 0},
                                    {"relative_error", found->second.relative_error},
                                    {"same_bits", one.strategy->advice.deterministic ? 1 : 0}}));
  }
  Json answer = profile_answer(file);
  add_advice(answer, job, file.profile, cases, record);
  return answer;
}

TEST(RowsJob, HotBf16RowsAreMeasuredWhole) {
  const Job job = make_rows_job("bf16", 64, keys_in_turn(100'000, 1, 1), kLargeGpu);
  EXPECT_EQ(job.keys, 100'000);
  EXPECT_EQ(job.why_not_all, "");
}

TEST(RowsJob, TakesThePrefixThatTheFamilyAllows) {
  const Job wide = make_rows_job("f32", 4096, keys_in_turn(300'000, 1000, 1000), kLargeGpu);
  EXPECT_EQ(wide.keys, (1 << 30) / 4096);
  EXPECT_PRED_FORMAT2(IsSubstring, "over 2^30 elements", wide.why_not_all);
  const Job many = make_rows_job("f32", 1, keys_in_turn((1 << 24) + 1, 1000, 1000), kLargeGpu);
  EXPECT_EQ(many.keys, 1 << 24);
  EXPECT_PRED_FORMAT2(IsSubstring, "over 16,777,216 rows to add", many.why_not_all);
}

TEST(RowsJob, TakesThePrefixThatTheGpuHolds) {
  const Json gpu = {{"memory_bytes", 4LL << 30}};
  const Job job = make_rows_job("f32", 4096, keys_in_turn(200'000, 100'000, 100'000), gpu);
  // The output takes 1.53 GiB of the usable 3, and each key 112 KiB with the check of its row.
  EXPECT_NEAR(job.keys, 13'800, 50);
  EXPECT_PRED_FORMAT2(IsSubstring, "would not fit the GPU's 4.00 GiB", job.why_not_all);
}

TEST(RowsJob, RefusesAnOutputThatIsTooLargeAndSaysWhatHelps) {
  const KeyFile sparse = keys_in_turn(100, 10, 1 << 20);
  EXPECT_EQ(refusal_of(sparse, 1024, kLargeGpu), "");
  EXPECT_PRED_FORMAT2(IsSubstring, "2^30 elements. --renumber keeps only the 10 rows",
                      refusal_of(sparse, 1025, kLargeGpu));
  EXPECT_PRED_FORMAT2(IsSubstring, "would not fit",
                      refusal_of(sparse, 1024, {{"memory_bytes", 4LL << 30}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "over 16,777,216 rows",
                      refusal_of(keys_in_turn(100, 10, 1 << 25), 1, kLargeGpu));
  EXPECT_PRED_FORMAT2(IsSubstring, "smaller --width",
                      refusal_of(keys_in_turn(20'000, 20'000, 20'000), 65'536, kLargeGpu));
}

TEST(RowsJob, LeavesOutForcedEnginesAndStrategiesForOtherOperations) {
  const Json measured = lengths("f32", 4, keys_in_turn(100, 10, 10), kLargeGpu);
  std::string names;
  for (const auto& one : measured.items()) names += one.key() + " ";
  EXPECT_EQ(
      names,
      "global global_vector global_vector_long bulk_reduce tuned tuned_deterministic ceiling ");
}

TEST(RowsJob, AStrategyThatCannotTakeTheWidthIsRefused) {
  const KeyFile file = keys_in_turn(100, 10, 10);
  const auto refused = [&](const char* type, int width) {
    const Json refusals = by_strategy(make_rows_job(type, width, file, kLargeGpu), file,
                                      [](const Case& one) { return one.refusal; });
    std::string names;
    for (const auto& one : refusals.items())
      names += one.value().get<std::string>().empty() ? "" : one.key() + " ";
    return names;
  };
  EXPECT_EQ(refused("f32", 4), "");
  EXPECT_EQ(refused("bf16", 4), "global_vector global_vector_long bulk_reduce ");
  EXPECT_EQ(refused("bf16", 3), "global global_vector global_vector_long bulk_reduce ");
}

TEST(RowsJob, AHotRowPutsOnlyTheAtomicsOnAPrefix) {
  const KeyFile file = keys_in_turn(3'000'000, 1, 1);
  const Json found = lengths("f32", 128, file, kLargeGpu);
  for (const char* peer : {"global", "global_vector", "global_vector_long", "bulk_reduce"})
    EXPECT_EQ(found[peer], 1 << 21);
  EXPECT_EQ(found["tuned"], 3'000'000);
  EXPECT_EQ(lengths("f32", 8, file, kLargeGpu)["global"], 3'000'000);
  EXPECT_EQ(lengths("bf16", 8, file, {{"compute_capability", "8.0"}})["global"], 8192);
}

TEST(RowsAdvice, AFasterButInaccurateStrategyIsNamedAndNotAdvised) {
  const Json answer = advice_on_rows({{"global", {80, 0.9}},
                                      {"global_vector", {50, 0.42}},
                                      {"tuned", {100, 0.002}},
                                      {"tuned_deterministic", {120, 0.002}}});
  EXPECT_EQ(answer["winners"], Json({"tuned"}));
  EXPECT_EQ(answer["verdict"],
            "Use contend::scatter_add_rows: it is the fastest accurate strategy. global_vector "
            "takes 0.500x the time, but has a relative error of 4.2e-01.");
  EXPECT_EQ(answer["accuracy"],
            "contend::scatter_add_rows has a relative error of 2.0e-03. For the same bits on every "
            "run, use scatter_add_rows<summation::deterministic>, which takes "
            "1.20x the time.");
  const std::string text = answer_as_text(answer);
  for (const char* part :
       {"Adding 100,000 bf16 rows of width 64 into 10 rows, on A:",
        "! global_vector        50.0 us   0.0%      1.00x  4.2e-01", "! Inaccurate",
        "fastest atomics here: global_vector.", "return contend::scatter_add_rows("}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, text);
  }
}

TEST(RowsAdvice, AccurateAtomicsAreAdvisedWithTheirErrorBesideTheLeast) {
  const Json answer = advice_on_rows({{"global", {100, 0.006}}, {"tuned", {100, 0.002}}});
  EXPECT_EQ(answer["call"], "global");
  EXPECT_EQ(answer["accuracy"],
            "atomicAdd has a relative error of 6.0e-03. The smallest error is 2.0e-03, with "
            "contend::scatter_add_rows.");
}

TEST(RowsAdvice, AtomicsThatWinByMergingAreNotSaidToGainLittle) {
  const std::string why = advice_on_rows(
      {{"global", {50, 0.002}}, {"global_vector_long", {10, 0.002}}}, {}, 1000)["why"];
  EXPECT_PRED_FORMAT2(IsSubstring, "merges up to 64 consecutive rows", why);
}

TEST(RowsAdvice, ComputedRowsAreNotSentToWarpAdd) {
  const std::string text = advice_on_rows({{"tuned", {100, 0.002}}})["if_computed"];
  EXPECT_PRED_FORMAT2(IsSubstring, "may be faster. Start with atomics there.", text);
}

TEST(RowsAdvice, AnErrorThatIsNotFiniteIsInaccurate) {
  EXPECT_EQ(advice_on_rows({{"global", {50, nullptr}}, {"tuned", {100, 0.002}}})["call"], "tuned");
}

TEST(RowsAdvice, WarnsWhenNoStrategyIsAccurate) {
  EXPECT_EQ(advice_on_rows({{"global", {50, 0.5}}})["verdict"],
            "Use atomicAdd: it is the fastest. But no strategy was accurate: global has a "
            "relative error of 5.0e-01.");
}

TEST(RowsAdvice, SaysWhenReorderingMakesTheCallInaccurate) {
  const Json answer = advice_on_rows(
      {{"global", {90, 0.009}}, {"global/file_sorted", {100, 0.02}}, {"tuned", {100, 0.002}}});
  EXPECT_EQ(answer["sorted"]["effect"],
            "Sorted: atomicAdd takes 1.11x the time but is inaccurate, and the best choice "
            "becomes contend::scatter_add_rows, at 100 us.");
}

TEST(RowsAdvice, WithAnIgnoredKeyEveryCallSkipsIt) {
  for (const char* name : {"global", "tuned", "tuned_deterministic"}) {
    const std::string code = advice_on_rows({{name, {100, 0.002}}}, {"-100"})["code"];
    EXPECT_PRED_FORMAT2(IsSubstring, "skips keys outside [0, rows)", code) << name;
  }
}

}  // namespace
}  // namespace contend::bench
