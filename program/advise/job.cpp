#include "program/advise/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/digest.hpp"
#include "program/advise/prefixes.hpp"

namespace contend::bench {
namespace {

// Each pair of threads that contend for a lock costs an H100 up to a nanosecond.
constexpr std::int64_t kMostRivalPairs = 1 << 27;

// Sums of random signs are exact up to `largest`. Allowing eight standard deviations makes a
// wrongly failed check rarer than one in 10^14 cells.
std::int64_t most_exact_updates(std::int64_t largest) { return (largest / 8) * (largest / 8); }

// The others are for another operation, or show what one of the library's engines would do.
bool is_in_a_main_sweep(const Family& family, const Strategy& strategy) {
  return std::ranges::any_of(family.sweeps, [&](const Sweep& sweep) {
    return !sweep.inputs.front().has("op") &&
           std::ranges::count(sweep.strategies, strategy.name) > 0;
  });
}

}  // namespace

Job make_job(const std::string& name, const std::string& value_type, const KeyFile& file) {
  Job job{name, value_type, file.bins, file.profile.count};
  if (name == "histogram") job.type = file.bytes && file.bins <= 256 ? "u8" : "u32";
  if (job.type == "f16") job.keys = prefix_with_hits(file, most_exact_updates(2048));
  if (job.type == "bf16") job.keys = prefix_with_hits(file, most_exact_updates(256));
  if (job.keys < file.profile.count) {
    job.why_not_all = fmt::format(
        "With more, a cell's sum is too large for {} to hold exactly, so the answer could not be "
        "checked. On such a cell 16-bit atomics lose accuracy, because they round after every add. "
        "contend::scatter_add sums in f32 and rounds once.",
        job.type);
  }
  return job;
}

Axes input_of(const Job& job, const char* order) {
  Axes axes = Axes().with("type", job.type);
  if (job.adds_rows()) axes = axes.with("width", std::to_string(job.width));
  axes = axes.with("bins", std::to_string(job.bins)).with("keys", order);
  return job.name == "scatter" ? axes.with("work", "0") : axes;
}

Family family_for(const Job& job, const KeyFile& file) {
  Family family = family_named(job.name);
  std::erase_if(family.strategies,
                [&](const Strategy& strategy) { return !is_in_a_main_sweep(family, strategy); });
  std::erase_if(family.peer_calls, [&](const std::string& name) {
    return std::ranges::count(family.strategies, name, &Strategy::name) == 0;
  });
  const bool scatter = job.name == "scatter";
  const std::int64_t for_atomics = std::min(job.keys, prefix_with_hits(file, job.most_hits));
  const std::int64_t for_retries =
      scatter ? std::min(for_atomics, prefix_with_rivals(file, kMostRivalPairs)) : 0;
  const std::string data = digest(bytes_of(file)).substr(0, 8);
  const auto input = [&](const char* order, std::int64_t n) {
    return input_of(job, order).with("data", data).with("n", std::to_string(n));
  };

  std::map<std::int64_t, Sweep, std::greater<>> by_length;
  Sweep retrying{"Locks and retry loops", Preset::quick, {input(kFileOrder, for_retries)}};
  for (const Strategy& strategy : family.strategies) {
    // The prefix for locks and retry loops is safe only in the file's order. Sorted keys are their
    // worst case.
    if (strategy.advice.limit == Advice::Limit::retries) {
      retrying.strategies.push_back(strategy.name);
    } else {
      by_length[strategy.advice.limit == Advice::Limit::hot_cell ? for_atomics : job.keys]
          .strategies.push_back(strategy.name);
    }
  }
  family.sweeps.clear();
  for (auto& [n, sweep] : by_length) {
    const std::string title =
        n == file.profile.count ? "The file's keys" : fmt::format("The file's first {} keys", n);
    family.add({title, Preset::quick, {input(kFileOrder, n)}, sweep.strategies});
    family.add({title + ", shuffled", Preset::quick, {input(kShuffled, n)}, sweep.strategies});
    family.add({title + ", sorted", Preset::quick, {input(kSorted, n)}, sweep.strategies});
  }
  if (!retrying.strategies.empty()) family.add(retrying);
  return family;
}

std::vector<Case> cases_for(const Job& job, const Family& family) {
  std::vector<Case> cases = cases_of(family, Preset::quick);
  // The other families' refusals judge the keys by the name of their distribution, which a file
  // lacks. There, prefixes take their place.
  if (job.adds_rows()) {
    for (Case& one : cases) one.refusal = family.refusal(one.strategy->name, one.axes);
  }
  return cases;
}

std::string_view bytes_of(const KeyFile& file) {
  return std::visit(
      [](const auto& keys) {
        return std::string_view(reinterpret_cast<const char*>(keys.data()),
                                keys.size() * sizeof(keys[0]));
      },
      file.keys);
}

}  // namespace contend::bench
