#include "harness/own.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "harness/project.hpp"

namespace contend::bench {
namespace {

struct Addition {
  std::string family;
  std::string file;
  Strategy strategy;
  Fits fits;
};

std::vector<Addition>& additions() {
  static std::vector<Addition> waiting;
  return waiting;
}

void require(bool holds, const std::string& file, const std::string& otherwise) {
  if (!holds) throw BadDeclaration(file + ": " + otherwise);
}

// Anything else could be mistaken for a separator in a case's name, or for part of a filter.
void require_plain(const std::string& name, const std::string& what, const std::string& file) {
  const bool plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == name.npos;
  require(
      plain && !name.empty(), file,
      fmt::format("the {} '{}' must be lower-case letters, digits and underscores", what, name));
}

bool has_strategy(const Family& family, const std::string& name) {
  return std::any_of(family.strategies.begin(), family.strategies.end(),
                     [&](const Strategy& strategy) { return strategy.name == name; });
}

void check_sweep(const Family& family, const Sweep& sweep) {
  const std::string title = fmt::format("the sweep '{}'", sweep.title);
  require(!sweep.inputs.empty() && !sweep.strategies.empty(), family.file,
          title + " needs an input, and a strategy that is declared before it");
  for (const std::string& name : sweep.strategies) {
    require(has_strategy(family, name), family.file,
            fmt::format("{} names '{}', which is not a strategy of {}", title, name, family.name));
  }
  for (const Axes& input : sweep.inputs) {
    for (const auto& [axis, value] : input.entries()) {
      require_plain(axis, "axis", family.file);
      require_plain(value, "value", family.file);
    }
  }
  std::vector<std::string> drawn = sweep.grid;
  if (!sweep.along.empty()) drawn.push_back(sweep.along);
  for (const std::string& axis : drawn) {
    require(sweep.inputs.front().has(axis), family.file,
            fmt::format("{} is plotted over '{}', which is not one of its axes", title, axis));
  }
}

void check_own_family(const Family& family) {
  const std::set<std::string> units{"GB/s", "Gop/s", "Mop/s", "us", "ns"};
  require_plain(family.name, "family's name", family.file);
  require(units.contains(family.unit), family.file,
          fmt::format("the unit '{}' is not one of {}", family.unit, fmt::join(units, ", ")));
  require(family.build != nullptr, family.file,
          "the family " + family.name + " needs a workload: write Declare<YourWorkload>");
  require(!family.sweeps.empty(), family.file, "the family " + family.name + " has no sweep");
  std::set<std::string> names;
  for (const Strategy& strategy : family.strategies) {
    require_plain(strategy.name, "strategy's name", family.file);
    require(names.insert(strategy.name).second, family.file,
            fmt::format("{} already has a strategy named '{}'", family.name, strategy.name));
  }
  require(family.peer.empty() || names.contains(family.peer), family.file,
          fmt::format("the peer '{}' is not a strategy of {}", family.peer, family.name));
  for (const Sweep& sweep : family.sweeps) check_sweep(family, sweep);
}

void join(Family& family, const Addition& addition) {
  const std::string& name = addition.strategy.name;
  require_plain(name, "strategy's name", addition.file);
  require(!has_strategy(family, name), addition.file,
          fmt::format("{} already has a strategy named '{}'", family.name, name));
  family.strategies.push_back(addition.strategy);
  bool joined = false;
  for (Sweep& sweep : family.sweeps) {
    if (addition.fits && std::none_of(sweep.inputs.begin(), sweep.inputs.end(), addition.fits))
      continue;
    sweep.strategies.push_back(name);
    joined = true;
  }
  require(joined, addition.file, fmt::format("'{}' fits no input of {}", name, family.name));
}

}  // namespace

Added::Added(const std::string& family, const Own& own, Strategy strategy, Fits fits) {
  strategy.name = own.name;
  strategy.about = own.about.empty() ? "Your own strategy" : own.about;
  strategy.own = true;
  // `advise` recommends it only where it wins outright, and knows nothing of how it works.
  strategy.advice = {.technique = "is the fastest of the strategies that were measured",
                     .preference = std::numeric_limits<int>::max()};
  additions().push_back({family, own.file, std::move(strategy), std::move(fits)});
}

void finish_declarations() {
  std::map<std::string, Family*> by_name;
  for (Family& family : families()) {
    const auto [known, is_new] = by_name.emplace(family.name, &family);
    const Family& other = *known->second;
    require(is_new, (other.own && !family.own ? other : family).file,
            "there is already a family named '" + family.name + "'");
    if (family.own) check_own_family(family);
  }
  std::vector<std::string> names;
  names.reserve(by_name.size());
  for (const auto& [name, family] : by_name) names.push_back(name);
  for (const Addition& addition : std::exchange(additions(), {})) {
    require(by_name.contains(addition.family), addition.file,
            fmt::format("there is no family named '{}'. This program has: {}", addition.family,
                        fmt::join(names, ", ")));
    join(*by_name[addition.family], addition);
  }
}

bool has_own_strategies() {
  return std::any_of(families().begin(), families().end(), [](const Family& family) {
    return std::any_of(family.strategies.begin(), family.strategies.end(),
                       [](const Strategy& strategy) { return strategy.own; });
  });
}

Project& project() {
  static Project facts;
  return facts;
}

}  // namespace contend::bench
