// The report's tests run the same table, so that the two cannot disagree on a winner.
#include <gtest/gtest.h>

#include "harness/averages.hpp"
#include "program/advise/ranking.hpp"
#include "program/record/file.hpp"

namespace contend::bench {
namespace {

Standing standing_of(const std::vector<double>& microseconds) {
  return {.strategy = "",
          .seconds = 1e-6 * median_of_sorted(microseconds),
          .least_seconds = 1e-6 * microseconds.front(),
          .most_seconds = 1e-6 * microseconds.back()};
}

TEST(Ties, FollowTheSharedTable) {
  const Json table =
      Json::parse(read_file(std::filesystem::path(__FILE__).parent_path() / "../ties.json"));
  ASSERT_FALSE(table.empty());
  for (const Json& row : table) {
    const Standing one = standing_of(row["one"]);
    const Standing other = standing_of(row["other"]);
    EXPECT_EQ(tied(one, other), row["tied"]) << row["why"];
    EXPECT_EQ(tied(other, one), row["tied"]) << row["why"];
  }
}

}  // namespace
}  // namespace contend::bench
