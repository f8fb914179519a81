#include "program/advise/predicted.hpp"

#include <algorithm>

#include "program/advise/job.hpp"
#include "program/model/prediction.hpp"

namespace contend::bench {
namespace {

Adds adds_of(const KeyFile& file, const std::string& type) {
  return {.count = file.profile.count,
          .cells = file.bins,
          .cell_bytes = type.ends_with("64") ? 8 : 4,
          .floats = type.starts_with('f'),
          .read = [&file](std::int64_t first, std::span<std::uint32_t> to) {
            std::visit(
                [&](const auto& keys) { std::copy_n(keys.begin() + first, to.size(), to.begin()); },
                file.keys);
          }};
}

}  // namespace

void add_predictions(Json& answer, const std::string& job, const std::string& value_type,
                     const KeyFile& file) {
  const std::string type = job == "histogram" ? "u32" : value_type;
  if (job == kRowsJob || type.ends_with("16")) {
    answer["notes"].push_back("No time is predicted for rows or for 16-bit floats.");
    return;
  }
  for (const Costs& costs : published_costs()) {
    const Prediction prediction = predict(adds_of(file, type), costs);
    answer["predicted"].push_back({{"gpu_name", costs.gpu_name},
                                   {"seconds", prediction.seconds()},
                                   {"spread_seconds", prediction.spread},
                                   {"hot_seconds", prediction.hot},
                                   {"miss_seconds", prediction.misses},
                                   {"seconds_with_drift", prediction.seconds_with_drift}});
  }
}

}  // namespace contend::bench
