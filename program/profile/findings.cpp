#include "program/profile/findings.hpp"

#include <algorithm>
#include <cmath>

#include "program/profile/advice.hpp"

namespace contend::bench::profiler {
namespace {

// The atomics are the bottleneck from this share of the kernel's time. They overlap its other work,
// so removing a smaller share gains little or nothing.
constexpr double kBottleneckShare = 0.4;
// Less than this is lost among the other costs of a launch.
constexpr double kLeastSeconds = 4e-6;
// An array with less of the atomics' time gets no fix.
constexpr double kLeastShare = 0.08;

Time time_of(const Group& group, const std::vector<Time>& times) {
  Time total;
  for (const int site : group) total.add(times[site]);
  return total;
}

// The kernel's other work is unknown while it hides behind the atomics. At best there is none,
// beyond what an error of the model cannot explain. At worst it takes a fifth of the time, and
// twice what the atomics leave unexplained, and overlaps nothing.
Json gain_of(double before, double after, const OwnTime& own) {
  constexpr double kUsualError = 1.2, kModelError = 1.5;
  const double work = own.seconds - own.empty_seconds;
  const double best = std::max(after / kModelError, work - kModelError * before);
  const double worst = after + work / 5 + 2 * std::max(0.0, work - kUsualError * before);
  const auto gain = [&](double seconds) {
    return std::max(1.0, own.seconds / (own.empty_seconds + seconds));
  };
  return {gain(worst), gain(best)};
}

Json site_entry(const Group& call, const Pattern& pattern, const Time& time) {
  const Site& site = pattern.site;
  const Instruction& is = site.instruction;
  std::vector<double> shares;
  shares.reserve(pattern.shares.size());
  for (const double share : pattern.shares) shares.push_back(std::round(share * 1e5) / 1e5);
  return {{"file", is.line == 0 ? Json() : Json(is.file)},
          {"line", is.line == 0 ? Json() : Json(is.line)},
          {"instruction", is.opcode},
          {"copies", call.size()},
          {"memory", site.shared ? "shared" : "global"},
          {"retry_loop", is.retry_loop},
          {"atomics", site.atomics},
          {"traced_retries", site.retries},
          {"lanes", pattern.lanes},
          {"lanes_per_address", pattern.lanes_per_address},
          {"hottest_share", pattern.hottest_share},
          {"span_bytes", pattern.span},
          {"shares", shares},
          {"predicted_seconds", time.seconds()},
          {"cause_kind", nullptr},
          {"cause", nullptr},
          {"fix", nullptr}};
}

}  // namespace

Json findings_of(const std::string& kernel_name, const Sample& sample,
                 const std::optional<OwnTime>& own, const Costs& costs) {
  const std::vector<Time> times = price(sample, costs);
  double before = 0;
  for (const Time& time : times) before += time.seconds();
  const bool matters = before >= kLeastSeconds &&
                       (!own || before >= kBottleneckShare * (own->seconds - own->empty_seconds));

  const std::vector<Group> calls = calls_in(sample);
  std::vector<Json> sites;
  std::map<Group, Pattern> patterns;
  for (const Group& call : calls) {
    patterns[call] = pattern_of(sample, call);
    sites.push_back(site_entry(call, patterns[call], time_of(call, times)));
  }

  double after = before;
  bool has_lock = false;
  for (const Group& array : arrays_in(sample)) {
    const Pattern pattern = patterns.contains(array) ? patterns[array] : pattern_of(sample, array);
    const Time time = time_of(array, times);
    has_lock |= pattern.is_lock;
    if (!pattern.is_lock && (!matters || time.seconds() < kLeastShare * before)) continue;
    const std::optional<std::string> python = python_code_of(pattern, kernel_name);
    const std::optional<Fix> fix =
        best_fix(sample, array, pattern, time, python.has_value(), costs);
    const Cause cause = cause_of(pattern, time, fix);
    Json code;
    if (fix) {
      after -= time.seconds() - fix->seconds;
      code = python ? *python : code_of(fix->remedy, pattern);
    } else if (pattern.is_lock && !python && pattern.site.retries > pattern.site.atomics) {
      code = kLockCode;
    }
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (array.contains(*calls[i].begin()))
        sites[i].update({{"cause_kind", cause.kind}, {"cause", cause.sentence}, {"fix", code}});
    }
  }

  std::ranges::stable_sort(sites, std::greater(),
                           [](const Json& site) -> double { return site["predicted_seconds"]; });
  const bool is_known = !has_lock && (own || !matters);
  return {{"predicted_seconds", before},
          {"measured_seconds", own ? Json(own->seconds) : Json()},
          {"bottleneck", is_known ? Json(matters) : Json()},
          {"predicted_seconds_after_fix", after < before ? Json(after) : Json()},
          {"gain", own && !has_lock && after < before ? gain_of(before, after, *own) : Json()},
          {"sites", sites}};
}

}  // namespace contend::bench::profiler
