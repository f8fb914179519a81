#include "program/profile/fixes.hpp"

#include <algorithm>
#include <cmath>

namespace contend::bench::profiler {
namespace {

constexpr std::uint64_t kSharedBytes = 64 << 10;  // that a block can have on any GPU
constexpr std::uint64_t kVectorBytes = 16;

class Trial {
 public:
  Trial(const Sample& sample, const Group& group, const Pattern& pattern, const Costs& costs)
      : sample_(sample), group_(group), pattern_(pattern), costs_(costs), site_(pattern.site) {}

  // Lanes on one address sum their records by shuffles, and lanes that are alone use vectors.
  [[nodiscard]] double warp_add() const {
    const std::uint64_t bytes = site_.bytes;
    const std::uint64_t record_bytes = pattern_.record * bytes;
    const bool has_vectors =
        sample_.has_vector_atomics && site_.instruction.floats && bytes <= 4 && !site_.shared;
    const auto add_records = [&](const Step& step, std::vector<Step>& steps) {
      if (pattern_.record > 1 && continues_record(step, sample_, group_)) return;
      const Step heads = merged(step);
      // A team of lanes adds neighbouring cells in one instruction.
      const std::uint64_t together = step.lanes / heads.lanes * bytes;
      const bool is_aligned = std::ranges::all_of(
          heads.addresses(), [](std::uint64_t address) { return address % kVectorBytes == 0; });
      const std::uint64_t vector = !has_vectors ? bytes : kVectorBytes / (is_aligned ? 1 : 2);
      for (std::uint64_t done = 0; done < record_bytes; done += std::max(together, vector)) {
        Step& piece = steps.emplace_back(heads);
        for (std::uint64_t& address : piece.of_lanes) address += done;
      }
    };
    const double records = static_cast<double>(site_.steps) / pattern_.record;
    const bool merges = pattern_.lanes_per_address > 2;
    return seconds_of(changed(add_records, [](Site& site) { as_native_in_global(site); })) +
           shuffles(records * (merges ? pattern_.record + kShufflesToMerge : kShufflesToLook));
  }

  [[nodiscard]] double merged_lanes() const {
    return seconds_of(changed(keep_merged, [](Site& site) { site.instruction.compares = false; })) +
           shuffles(static_cast<double>(site_.steps) * kShufflesToMerge);
  }

  // Each block adds to a copy in shared memory, and then adds that to the array.
  [[nodiscard]] double through_shared(bool as_loop) const {
    const double in_shared = seconds_of(changed(keep, [&](Site& site) {
      site.shared = true;
      site.instruction.retry_loop = as_loop;
      site.bytes = as_loop ? site.bytes : 4;
    }));
    // On a hot word, the block's other warps cause further retries.
    constexpr double kMostRivals = 3;
    const double rivals = std::min(kMostRivals, static_cast<double>(sample_.threads) / 64) *
                          std::min(1.0, pattern_.hottest_share * pattern_.lanes);
    const bool converts = site_.instruction.floats && !as_loop;
    return in_shared * (as_loop ? 1 + rivals : 1) + (site_.shared ? 0 : flush()) +
           shuffles(converts ? static_cast<double>(site_.steps) * kShufflesToConvert : 0);
  }

  [[nodiscard]] double without_hottest() const {
    const auto drop = [&](Step step, std::vector<Step>& steps) {
      const auto first = step.of_lanes.begin();
      step.lanes = std::remove(first, first + step.lanes, pattern_.hottest) - first;
      if (step.lanes > 0) steps.push_back(step);
    };
    const double once = site_.instruction.floats ? costs_.float_turn : costs_.queued_turn;
    const double hot_atomics = pattern_.hottest_share * static_cast<double>(site_.atomics);
    return seconds_of(changed(drop, [](Site& site) { as_native_in_global(site); })) +
           std::min(hot_atomics, static_cast<double>(sample_.blocks)) * once;
  }

  [[nodiscard]] double moved_apart() const {
    const auto spread = [&](const Step& step, std::vector<Step>& steps) {
      for (std::uint64_t& address : steps.emplace_back(step).of_lanes)
        address = (address - pattern_.first) / site_.bytes * kApartBytes;
    };
    return seconds_of(changed(spread, [](Site&) {}));
  }

  // Most values lose after a read, which waits in no queue.
  [[nodiscard]] double read_first() const {
    const Time time = time_of(changed(keep_merged, [](Site& site) { site.instruction = {}; }));
    return time.spread + time.misses;
  }

  // The keys and values are stored and partitioned, and then all adds hit. A sequential miss is the
  // time to write a sector and read it.
  [[nodiscard]] double whole_call(const Time& now) const {
    constexpr double kPasses = 2;
    const double sectors = static_cast<double>(site_.atomics) * (4 + site_.bytes) / kSectorBytes;
    return now.spread + kPasses * sectors * costs_.sequential_miss;
  }

  // The rows are sorted by their index, so each is read once and few are added by an atomic.
  [[nodiscard]] double whole_rows() const {
    return static_cast<double>(site_.atomics) * site_.bytes / kSectorBytes * costs_.sequential_miss;
  }

 private:
  // About how many shuffles and votes the library takes.
  static constexpr int kShufflesToLook = 2;
  static constexpr int kShufflesToMerge = 10;
  // The arithmetic of an add in fixed point takes about as long as these.
  static constexpr int kShufflesToConvert = 4;

  static void keep(const Step& step, std::vector<Step>& steps) { steps.push_back(step); }
  static void keep_merged(const Step& step, std::vector<Step>& steps) {
    steps.push_back(merged(step));
  }
  static void as_native_in_global(Site& site) {
    if (!site.shared) site.instruction.compares = site.instruction.returns = false;
  }

  // The group's first attempts alone, with change_step(step, the steps to add to).
  template <class ChangeStep, class ChangeSite>
  Sample changed(ChangeStep change_step, ChangeSite change_site) const {
    Sample result{sample_.sites, {}, sample_.blocks, sample_.threads};
    for (Site& site : result.sites) {
      site.retries = 0;
      change_site(site);
    }
    for (const Burst& burst : sample_.bursts) {
      Burst& copy = result.bursts.emplace_back(Burst{burst.weight, {}, burst.is_sparse});
      for (const Step& step : burst.steps) {
        if (group_.contains(step.site) && !step.is_retry) change_step(step, copy.steps);
      }
      if (copy.steps.empty()) result.bursts.pop_back();
    }
    return result;
  }

  [[nodiscard]] Time time_of(const Sample& sample) const {
    Time total;
    for (const Time& time : price(sample, costs_)) total.add(time);
    return total;
  }
  [[nodiscard]] double seconds_of(const Sample& sample) const { return time_of(sample).seconds(); }

  // A shuffle takes the same path through an SM as an access to shared memory.
  [[nodiscard]] double shuffles(double count) const { return count * costs_.bank_turn; }

  // Every block clears and reads its copy, and takes a turn on each sector that it has used.
  [[nodiscard]] double flush() const {
    const auto blocks = static_cast<double>(sample_.blocks);
    const std::uint64_t sectors = (pattern_.block_span - 1) / kSectorBytes + 1;
    const double used =
        std::min(1.0, static_cast<double>(site_.atomics) / blocks / static_cast<double>(sectors));
    Window window(costs_);
    for (std::uint64_t i = 0; i < sectors; ++i) {
      std::array address{pattern_.first + i * kSectorBytes};
      window.add(address, {site_.instruction.floats, site_.instruction.returns});
    }
    return blocks *
           (used * window.times()[0].seconds() + shuffles(static_cast<double>(sectors) / 2));
  }

  const Sample& sample_;
  const Group& group_;
  const Pattern& pattern_;
  const Costs& costs_;
  const Site& site_;
};

void add_whole_call(const Trial& trial, const Pattern& pattern, const Time& now,
                    std::vector<Fix>& fixes) {
  constexpr double kLeastSeconds = 50e-6;  // since such a call launches several kernels
  if (now.seconds() <= kLeastSeconds) return;
  // scatter_add takes no vectors, so each is a short row.
  const bool has_rows = pattern.is_rows || pattern.site.instruction.packed;
  fixes.push_back({has_rows ? Remedy::whole_rows : Remedy::whole_call,
                   pattern.is_rows ? trial.whole_rows() : trial.whole_call(now)});
}

// The simplest first.
std::vector<Fix> fixes_to_try(const Trial& trial, const Pattern& pattern, const Time& now,
                              std::int64_t blocks, bool in_python) {
  const Site& site = pattern.site;
  const Instruction& is = site.instruction;
  // The library's calls have device scope, and do nothing but add, or keep a minimum or a maximum.
  const bool is_replaceable = is.only_combines && !is.system_scope;
  const bool adds = is.combine == Combine::add && is_replaceable;
  const bool reserves = adds && is.result_is_used;
  const bool loops_in_shared = is.floats || site.bytes > 4;
  const bool can_be_fixed = is.floats && site.bytes == 4 && !is.packed;
  const bool fits =
      !is.packed && pattern.block_span <= kSharedBytes && pattern.span <= 4 * kSharedBytes;
  // A block that adds to each cell only about once has nothing to accumulate.
  const bool revisits =
      static_cast<double>(site.atomics) * pattern.hottest_share > 2 * static_cast<double>(blocks) ||
      site.atomics / blocks > 4 * static_cast<std::int64_t>(pattern.block_span) / site.bytes;
  std::vector<Fix> fixes;
  const auto consider = [&](bool applies, Remedy remedy, auto seconds) {
    if (applies) fixes.push_back({remedy, seconds()});
  };
  if (in_python) {
    // A framework's scatter is known by its name, whatever loop it adds with.
    const bool is_known = !is.file.ends_with(".py") && is.retry_loop && is.combine == Combine::add;
    if (!site.shared && (is_known || (adds && !reserves)))
      add_whole_call(trial, pattern, now, fixes);
    return fixes;
  }
  if (is.combine == Combine::min_max && !is.packed && (is.retry_loop || !site.shared)) {
    const bool has_call = is_replaceable && !(is.retry_loop && is.result_is_used);
    consider(has_call || is.retry_loop, has_call ? Remedy::min_max : Remedy::skip_unchanged,
             [&] { return trial.read_first(); });
  }
  if (site.shared) {
    const bool adds_by_loop = adds && !reserves && is.retry_loop;
    consider(adds_by_loop && pattern.one_address > 0.5, Remedy::warp_add,
             [&] { return trial.warp_add(); });
    consider(adds_by_loop && can_be_fixed, Remedy::accumulate_fixed,
             [&] { return trial.through_shared(false); });
    return fixes;
  }
  if (is.system_scope) {
    consider(is.combine == Combine::add && is.only_combines && !is.result_is_used && !is.packed &&
                 pattern.lanes_per_address > 2,
             Remedy::merge_lanes, [&] { return trial.merged_lanes(); });
  } else if (reserves && !is.floats) {
    constexpr std::uint64_t kMergedCounters = 1024;
    consider(pattern.lanes_per_address > 2, Remedy::warp_reserve,
             [&] { return trial.merged_lanes(); });
    consider(pattern.span <= kMergedCounters * site.bytes, Remedy::block_reserve,
             [&] { return trial.through_shared(loops_in_shared); });
  } else if (adds && !reserves) {
    consider(pattern.lanes_per_address > 2 || pattern.record > 1, Remedy::warp_add,
             [&] { return trial.warp_add(); });
    consider(fits && revisits, Remedy::accumulate,
             [&] { return trial.through_shared(loops_in_shared); });
    consider(fits && revisits && can_be_fixed && 2 * pattern.block_span <= kSharedBytes,
             Remedy::accumulate_fixed, [&] { return trial.through_shared(false); });
    consider(!fits && !is.packed && now.hot > now.spread, Remedy::accumulate_hot_cell,
             [&] { return trial.without_hottest(); });
    if (now.misses > now.spread || (!fits && now.hot > now.spread))
      add_whole_call(trial, pattern, now, fixes);
  }
  consider(now.hot > now.spread && pattern.span <= kSharedBytes && !pattern.is_rows,
           Remedy::move_apart, [&] { return trial.moved_apart(); });
  return fixes;
}

}  // namespace

std::optional<Fix> best_fix(const Sample& sample, const Group& group, const Pattern& pattern,
                            const Time& now, bool in_python, const Costs& costs) {
  constexpr double kClearly = 1.5;
  if (pattern.is_lock || pattern.span == 0) return {};
  std::optional<Fix> best;
  for (const Fix& fix :
       fixes_to_try(Trial(sample, group, pattern, costs), pattern, now, sample.blocks, in_python)) {
    // The kernel's other work would hide a difference between two fixes that both leave little.
    const double rest = now.seconds() / 20;
    if (kClearly * (fix.seconds + rest) < (best ? best->seconds : now.seconds()) + rest) best = fix;
  }
  return best;
}

}  // namespace contend::bench::profiler
