#include "harness/family.hpp"

#include <stdexcept>

namespace contend::bench {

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
