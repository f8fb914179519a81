#include <gtest/gtest.h>

#include "program/output.hpp"
#include "program/run/progress.hpp"

namespace contend::bench {
namespace {

TEST(TimeLeft, ACaseNotYetRunCountsAsTheMean) {
  // Left: the third case, then all three again.
  EXPECT_DOUBLE_EQ(seconds_left({1, 5}, 3, 6), 3 + 1 + 5 + 3);
}

TEST(TimeLeft, ACaseThatHasRunCountsAsLongAsItTook) {
  EXPECT_DOUBLE_EQ(seconds_left({1, 5, 100, 1}, 3, 6), 5 + 100);
}

TEST(TimeLeft, IsShownInMinutesAndSeconds) { EXPECT_EQ(minutes_and_seconds(119.6), "2:00"); }

TEST(Printable, ShowsControlCharactersAsTextAndKeepsOtherLetters) {
  EXPECT_EQ(printable("a\033[2J\r\177\u009b"), R"(a\x1b[2J\x0d\x7f\x9b)");
  EXPECT_EQ(printable("größe\t\u00b5s \u011b\n"), "größe\t\u00b5s \u011b\n");
}

}  // namespace
}  // namespace contend::bench
