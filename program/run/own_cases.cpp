#include "program/run/own_cases.hpp"

#include <algorithm>

namespace contend::bench {

void keep_to_headlines(Family& family) {
  for (const Strategy& strategy : family.strategies) {
    if (!strategy.own || family.own) continue;
    Preset smallest = Preset::full;
    for (const Sweep& sweep : family.sweeps) {
      if (std::ranges::count(sweep.strategies, strategy.name) > 0)
        smallest = std::min(smallest, sweep.preset);
    }
    for (Sweep& sweep : family.sweeps) {
      if (sweep.preset > smallest) std::erase(sweep.strategies, strategy.name);
    }
  }
}

void keep_own_and_peers(Family& family) {
  const auto is_own = [&](const std::string& name) { return family.strategy(name).own; };
  const auto is_peer = [&](const std::string& name) {
    const std::string& kind = family.strategy(name).kind;
    return name == family.peer || std::ranges::count(family.peer_calls, name) > 0 ||
           kind == "tuned" || kind == "ceiling";
  };
  std::erase_if(family.sweeps,
                [&](const Sweep& sweep) { return std::ranges::none_of(sweep.strategies, is_own); });
  for (Sweep& sweep : family.sweeps) {
    std::erase_if(sweep.strategies,
                  [&](const std::string& name) { return !is_own(name) && !is_peer(name); });
  }
}

}  // namespace contend::bench
