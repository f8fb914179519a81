#include "harness/cases.hpp"

#include <gtest/gtest.h>

#include <regex>
#include <set>

namespace contend::bench {
namespace {

std::set<std::string> names_of(const std::vector<Case>& cases) {
  std::set<std::string> names;
  for (const Case& one : cases) names.insert(one.name);
  return names;
}

TEST(Axes, TheLastAxisVariesFastest) {
  std::vector<std::string> paths;
  for (const Axes& axes : cross({{"keys", {"a", "b"}}, {"work", {0, 1 << 20}}})) {
    paths.push_back(axes.path());
  }
  EXPECT_EQ(paths, (std::vector<std::string>{"/keys:a/work:0", "/keys:a/work:1048576",
                                             "/keys:b/work:0", "/keys:b/work:1048576"}));
}

TEST(Cases, NamesAreUniqueAndWellFormed) {
  const auto cases = all_cases(Preset::full);
  EXPECT_EQ(names_of(cases).size(), cases.size());
  const std::regex form("[a-z]+/[a-z0-9_]+(/[a-z_]+:[a-z0-9_]+)+");
  for (const Case& one : cases) {
    EXPECT_TRUE(std::regex_match(one.name, form)) << one.name;
    EXPECT_NE(one.strategy->role, Role::fault) << one.name;
  }
}

TEST(Cases, EachPresetHoldsTheOneBefore) {
  const auto quick = names_of(all_cases(Preset::quick));
  const auto standard = names_of(all_cases(Preset::standard));
  const auto full = names_of(all_cases(Preset::full));
  EXPECT_TRUE(quick.contains("host/atomic/bins:1/cpu_threads:1/n:262144"));
  EXPECT_TRUE(std::includes(standard.begin(), standard.end(), quick.begin(), quick.end()));
  EXPECT_TRUE(std::includes(full.begin(), full.end(), standard.begin(), standard.end()));
}

TEST(Sweeps, ALimitKeepsTheInputsWithThoseValuesInTheirOrder) {
  const Sweep all{.title = "", .inputs = cross({{"keys", {"a", "b", "c"}}, {"n", {1, 2}}})};
  std::vector<std::string> paths;
  const Sweep some = all.limited_to({"keys", {"c", "a"}}).limited_to({"n", {2}});
  paths.reserve(some.inputs.size());
  for (const Axes& axes : some.inputs) paths.push_back(axes.path());
  EXPECT_EQ(paths, (std::vector<std::string>{"/keys:a/n:2", "/keys:c/n:2"}));
}

TEST(Cases, NoTwoStrategiesOfAFamilyShareATitle) {
  for (const char* backend : {"", "vulkan"}) {
    for (const Family& family : families(backend)) {
      std::set<std::string> titles;
      for (const Strategy& strategy : family.strategies) {
        if (strategy.role == Role::fault || strategy.title.empty()) continue;
        EXPECT_TRUE(titles.insert(strategy.title).second) << family.name << "/" << strategy.name;
      }
    }
  }
}

TEST(Cases, EveryFamilyHasItsPeer) {
  for (const Family& family : families()) EXPECT_EQ(family.strategy(family.peer).name, family.peer);
}

}  // namespace
}  // namespace contend::bench
