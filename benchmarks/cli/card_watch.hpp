// What disturbs a card during a run, as far as the driver tells.
#pragma once

#include <string>
#include <vector>

#include "harness/json.hpp"
#include "harness/nvml.hpp"

namespace contend::bench {

class CardWatch {
 public:
  // `context` holds what was seen before the run was resumed.
  CardWatch(const std::string& bus_id, const Json& context);

  // Each returns a warning for what it sees for the first time.
  // Call this one between workers, when any process on the card is someone else's.
  std::vector<std::string> look_while_idle();
  std::vector<std::string> look_for_throttling();

  // For the context: `other_processes` and `throttle_reasons`.
  [[nodiscard]] const Json& seen() const { return seen_; }

 private:
  // Negative if the driver does not tell.
  int count_processes();

  Nvml nvml_;
  Json seen_ = Json::object();
};

}  // namespace contend::bench
