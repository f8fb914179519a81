#include "harness/cases.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <tuple>

namespace contend::bench {

const char* preset_name(Preset preset) {
  if (preset == Preset::quick) return "quick";
  return preset == Preset::full ? "full" : "default";
}

std::vector<Case> cases_of(const Family& family, Preset preset) {
  std::vector<Case> cases;
  std::set<std::string> seen;  // sweeps may share an input
  for (const Sweep& sweep : family.sweeps) {
    if (sweep.preset > preset) continue;
    for (const Axes& axes : sweep.inputs) {
      for (const std::string& strategy : sweep.strategies) {
        Case one = make_case(family, strategy, axes);
        if (seen.insert(one.name).second) cases.push_back(std::move(one));
      }
    }
  }
  return cases;
}

std::vector<Case> all_cases(Preset preset, const std::deque<Family>& of) {
  std::vector<const Family*> ordered;
  ordered.reserve(of.size());
  for (const Family& family : of) ordered.push_back(&family);
  std::sort(ordered.begin(), ordered.end(), [](const Family* a, const Family* b) {
    return std::tie(a->processor, a->name) < std::tie(b->processor, b->name);
  });
  std::vector<Case> cases;
  for (const Family* family : ordered) {
    for (Case& one : cases_of(*family, preset)) cases.push_back(std::move(one));
  }
  return cases;
}

Case make_case(const Family& family, const std::string& strategy, const Axes& axes) {
  return {family.name + "/" + strategy + axes.path(), &family, &family.strategy(strategy), axes};
}

Case parse_case(const std::string& name) {
  std::istringstream parts(name);
  std::string family;
  std::string strategy;
  std::getline(parts, family, '/');
  std::getline(parts, strategy, '/');
  Axes axes;
  for (std::string axis, value;
       std::getline(parts, axis, ':') && std::getline(parts, value, '/');) {
    axes = axes.with(axis, value);
  }
  return make_case(family_named(family), strategy, axes);
}

const Family& family_named(const std::string& name) {
  for (const Family& family : families()) {
    if (family.name == name) return family;
  }
  throw std::logic_error("no family is named '" + name + "'");
}

}  // namespace contend::bench
