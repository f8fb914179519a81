#include "program/run/selection.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "program/output.hpp"

namespace contend::bench {
namespace {

TEST(Selection, AFileOfNamesIsReadAsWindowsSavesIt) {
  const auto cases = all_cases(Preset::quick);
  const std::string file = "\xEF\xBB\xBF" + cases[2].name + "\r\n\r\n# why\r\n  " + cases[0].name;
  const auto chosen = named_cases(file, "file", Preset::full);
  ASSERT_EQ(chosen.size(), 2);
  EXPECT_EQ(chosen[0].name, cases[0].name);
  EXPECT_EQ(chosen[1].name, cases[2].name);
}

// The numbers of the names that match, or the error.
std::string outcome_of_filter(const std::string& filter) {
  std::vector<Case> cases(3);
  cases[0].name = "host/fetch_add/cpu_threads:4/padded:1";
  cases[1].name = "histogram/cub/type:u32/bins:2048/keys:zipf/n:67108864";
  cases[2].name = "histogram/global/type:u32/bins:256/keys:uniform/n:256";
  try {
    std::string numbers;
    for (const Case& match : matching(cases, filter, 1)) {
      numbers += std::to_string(std::ranges::find(cases, match.name, &Case::name) - cases.begin());
    }
    return numbers;
  } catch (const UsageError& error) {
    const std::string message = error.what();
    return message.substr(message.find("' ") + 2);
  }
}

TEST(Filter, HasTheSyntaxOfEcmaScript) {
  EXPECT_EQ(outcome_of_filter(""), "012");
  EXPECT_EQ(outcome_of_filter("^host|256$"), "02");
  EXPECT_EQ(outcome_of_filter("^cub"), "");
  EXPECT_EQ(outcome_of_filter(R"(\bbins:\d{4}\b)"), "1");
  EXPECT_EQ(outcome_of_filter("^(?!host)"), "12");
  EXPECT_EQ(outcome_of_filter("^(?=.*u32)(?!.*zipf)"), "2");
  EXPECT_EQ(outcome_of_filter(R"((?=\bipf))"), "");
  EXPECT_EQ(outcome_of_filter(R"(bins:(\d+)/.*/n:\1$)"), "2");
}

// A backtracking engine would run into the limit on each of these.
TEST(Filter, NestedRepetitionIsAnswered) {
  EXPECT_EQ(outcome_of_filter(".*.*.*.*.*.*.*.*.*.*zipf"), "1");
  EXPECT_EQ(outcome_of_filter("(.*)*zipf"), "1");
  EXPECT_EQ(outcome_of_filter("^(?!host)(.|.)+uniform"), "2");
}

TEST(Filter, WhatWouldHangOrCrashIsAnError) {
  EXPECT_TRUE(outcome_of_filter(R"((.*)*\1!)").starts_with("needs too much time or memory"));
  const std::string nested = std::string(30'000, '(') + std::string(30'000, ')');
  EXPECT_TRUE(outcome_of_filter(nested).starts_with("needs too much time or memory"));
}

TEST(Filter, UnpairedBracketsAreAnError) {
  EXPECT_TRUE(outcome_of_filter("host)(").starts_with("is not a regular expression: "));
}

}  // namespace
}  // namespace contend::bench
