// Stands in for the CUDA driver's answer. MOCK_GPUS lists the cards as `name:uuid,name:uuid`.
#include <cstdlib>
#include <sstream>
#include <vector>

#include "harness/device_facts.hpp"

namespace contend::bench {

Json probe_device(int device) {
  const char* setting = std::getenv("MOCK_GPUS");
  std::istringstream list(setting == nullptr ? "" : setting);
  std::vector<std::string> cards;
  for (std::string card; std::getline(list, card, ',');) cards.push_back(card);

  const std::string card = device < std::ssize(cards) ? cards[device] : "absent";
  const std::size_t colon = card.find(':');
  Json facts = {{"gpu_name", card.substr(0, colon)}, {"device_index", device}};
  if (card.starts_with("MIG")) facts["mig"] = true;
  if (colon == std::string::npos) facts = {{"no_gpu_reason", "it is " + card}};
  return {{"facts", facts}, {"device_count", cards.size()}, {"bus_id", "0"}, {"uuid", card}};
}

}  // namespace contend::bench
