// What `advise` can say with no GPU: the cost model's time for plain atomics on the published
// cards.
#pragma once

#include <string>

#include "harness/json.hpp"
#include "program/advise/keyfile/keys.hpp"

namespace contend::bench {

// Adds `predicted` to the answer, or else a note that says why there is no prediction.
void add_predictions(Json& answer, const std::string& job, const std::string& value_type,
                     const KeyFile& file);

}  // namespace contend::bench
