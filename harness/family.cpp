#include "harness/family.hpp"

#include <algorithm>
#include <stdexcept>

namespace contend::bench {

Sweep Sweep::with_preset(Preset other) const {
  Sweep changed = *this;
  changed.preset = other;
  return changed;
}

Sweep Sweep::with_strategies(std::vector<std::string> others) const {
  Sweep changed = *this;
  changed.strategies = std::move(others);
  return changed;
}

Sweep Sweep::limited_to(const Axis& axis) const {
  Sweep changed = *this;
  std::erase_if(changed.inputs, [&](const Axes& input) {
    return std::ranges::count(axis.values, input.text(axis.name)) == 0;
  });
  return changed;
}

Family asking(const Question& question, Family rest) {
  rest.name = question.family;
  rest.question = question.text;
  rest.unit = question.unit;
  rest.item = question.item;
  return rest;
}

const Strategy& Family::strategy(const std::string& strategy_name) const {
  for (const Strategy& candidate : strategies) {
    if (candidate.name == strategy_name) return candidate;
  }
  throw std::logic_error("the family " + name + " has no strategy '" + strategy_name + "'");
}

void Family::add(Sweep sweep) {
  if (sweep.strategies.empty()) {
    for (const Strategy& declared : strategies) {
      if (declared.role != Role::fault) sweep.strategies.push_back(declared.name);
    }
  }
  sweeps.push_back(std::move(sweep));
}

std::deque<Family>& families(const std::string& backend) {
  static std::map<std::string, std::deque<Family>> registered;
  return registered[backend];
}

}  // namespace contend::bench
