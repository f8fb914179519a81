#include "program/run/selection.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace contend::bench {
namespace {

TEST(Selection, AFileOfNamesIsReadAsWindowsSavesIt) {
  const auto cases = all_cases(Preset::quick);
  std::istringstream file("\xEF\xBB\xBF" + cases[2].name + "\r\n\r\n# why\r\n  " + cases[0].name);
  const auto chosen = named_cases(file, "file", Preset::full);
  ASSERT_EQ(chosen.size(), 2);
  EXPECT_EQ(chosen[0].name, cases[0].name);
  EXPECT_EQ(chosen[1].name, cases[2].name);
}

}  // namespace
}  // namespace contend::bench
