#include "harness/vulkan/pieces.hpp"

#include <map>

#include "harness/stopwatch.hpp"
#include "harness/vulkan/session.hpp"

namespace contend::bench::vulkan {
namespace {

std::map<Job, Pace> known_paces;

}  // namespace

Pace& pace_of(const Job& job, std::int64_t size, std::int64_t granule, std::int64_t piece_items) {
  Pace::Limits limits = dispatch_limits();
  limits.piece_items = piece_items;
  return known_paces.try_emplace(job, size, granule, limits).first->second;
}

void forget_paces() { known_paces.clear(); }

void run_paced(Pace& pace, const QueuePiece& record) {
  if (session().dry_run) return record(0, pace.size());
  if (pace.pieces().size() == 1) {
    session().make_room(pace.pieces().front().seconds);
    return record(0, pace.size());
  }
  pace.run([&](std::int64_t first, std::int64_t end) {
    return seconds_of([&] { record(first, end); });
  });
}

std::function<void()> in_pieces(std::int64_t size, std::int64_t granule, QueuePiece record) {
  return [record = std::move(record),
          pace = std::make_shared<Pace>(size, granule, dispatch_limits())] {
    run_paced(*pace, record);
  };
}

double seconds_of(const std::function<void()>& record) {
  session().finish();
  return wall_seconds([&] {
    record();
    session().finish();
  });
}

}  // namespace contend::bench::vulkan
