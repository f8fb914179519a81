#include "program/profile/sample.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace contend::bench::profiler {
namespace {

template <class T>
std::vector<T> take(std::string_view& bytes, std::uint64_t count) {
  if (bytes.size() / sizeof(T) < count) throw std::runtime_error("its trace is cut short");
  std::vector<T> items(count);
  if (count > 0) std::memcpy(items.data(), bytes.data(), count * sizeof(T));
  bytes.remove_prefix(count * sizeof(T));
  return items;
}

void price_misses(std::vector<trace::Touch> touches, const Costs& costs, TraceFile& file) {
  // Warps that run together wrote these in no order.
  constexpr std::ptrdiff_t kTogether = 64;
  for (auto first = touches.begin(), end = first; first != touches.end(); first = end) {
    end += std::min(kTogether, touches.end() - first);
    std::ranges::sort(first, end, {}, &trace::Touch::sector);
  }
  std::vector<std::uint32_t> sectors(touches.size());
  std::ranges::transform(touches, sectors.begin(), &trace::Touch::sector);
  const Misses misses = misses_of(sectors, trace::kTouchOneIn, costs);
  if (misses.all_fit || touches.empty()) return;
  const double scale =
      static_cast<double>(file.counts.touches) / static_cast<double>(touches.size());
  for (std::size_t i = 0; i < touches.size(); ++i) {
    if (touches[i].site < trace::kSites)
      file.miss_seconds[touches[i].site] += scale * misses.seconds[i];
  }
}

class Reader {
 public:
  Reader(const trace::Counts& counts, const InstructionAt& at) : counts_(counts) {
    index_.fill(-1);
    std::map<std::uint64_t, std::size_t> by_pc;
    for (std::size_t i = 0; i < trace::kSites; ++i) {
      if (counts.sites[i].pc != 0) by_pc[counts.sites[i].pc] = i;
    }
    for (const auto& [pc, i] : by_pc) {
      const std::optional<Instruction> instruction = at(pc - pc % 2);
      if (!instruction) continue;
      const trace::Site& raw = counts.sites[i];
      index_[i] = static_cast<int>(sample.sites.size());
      Site& site = sample.sites.emplace_back(Site{*instruction, pc % 2 == 1});
      const bool apart = site.instruction.may_retry();
      site.bytes = static_cast<int>(std::clamp<std::uint64_t>(raw.bytes, 1, 16));
      site.steps = static_cast<std::int64_t>(raw.steps[0] + (apart ? 0 : raw.steps[1]));
      site.atomics = static_cast<std::int64_t>(raw.atomics[0] + (apart ? 0 : raw.atomics[1]));
      site.retried_steps = static_cast<std::int64_t>(apart ? raw.steps[1] : 0);
      site.retries = static_cast<std::int64_t>(apart ? raw.atomics[1] : 0);
    }
    sample.is_complete = counts.steps_without_site == 0;
  }

  // A burst stands for all those that are nearer to it than to any other in the sample.
  void add_bursts(const std::vector<trace::Step>& steps) {
    std::map<std::uint32_t, Burst> by_number;
    for (const trace::Step& step : steps) add_step(step, by_number[step.burst]);
    double start = 0;
    for (auto one = by_number.begin(); one != by_number.end(); ++one) {
      const auto next = std::next(one);
      const double end = next == by_number.end()
                             ? static_cast<double>(counts_.steps)
                             : (one->first + 1.0 + next->first) / 2 * trace::kBurstSteps;
      one->second.weight = std::max(1.0, (end - std::exchange(start, end)) / trace::kBurstSteps);
      if (!one->second.steps.empty()) sample.bursts.push_back(std::move(one->second));
    }
  }

  // They replace the site's steps in the bursts, if those are fewer.
  void add_steps_of_site(std::size_t entry, const std::vector<trace::Step>& steps) {
    const auto is_own = [&](const Step& step) { return step.site == index_[entry]; };
    std::ptrdiff_t in_bursts = 0;
    for (const Burst& burst : sample.bursts) {
      in_bursts += std::ranges::count_if(
          burst.steps, [&](const Step& step) { return is_own(step) && !step.is_retry; });
    }
    if (in_bursts >= std::ssize(steps)) return;
    for (Burst& burst : sample.bursts) std::erase_if(burst.steps, is_own);
    Burst& own = sample.bursts.emplace_back(Burst{.is_sparse = true});
    for (const trace::Step& step : steps) add_step(step, own);
  }

  // Makes the weights of each site's steps add up to the launch's share of their true number.
  void scale_sites(double share) {
    std::vector<std::array<double, 2>> sampled(sample.sites.size());
    sample.for_each_step(
        [&](const Step& step, double weight) { sampled[step.site][step.is_retry] += weight; });
    for (std::size_t i = 0; i < sampled.size(); ++i) {
      Site& site = sample.sites[i];
      for (std::int64_t* count : {&site.steps, &site.atomics, &site.retried_steps, &site.retries})
        *count = std::llround(std::ceil(share * static_cast<double>(*count)));
      site.scale = {static_cast<double>(site.steps) / std::max(1.0, sampled[i][0]),
                    static_cast<double>(site.retried_steps) / std::max(1.0, sampled[i][1])};
    }
  }

  void add_misses(const std::array<double, trace::kSites>& seconds) {
    for (std::size_t entry = 0; entry < seconds.size(); ++entry) {
      if (site_of(entry) < 0) continue;
      Site& site = sample.sites[site_of(entry)];
      site.miss_seconds = seconds[entry] / std::max(1.0, static_cast<double>(site.steps));
    }
  }

  Sample sample;

 private:
  [[nodiscard]] int site_of(std::size_t entry) const {
    return entry < index_.size() ? index_[entry] : -1;
  }

  void add_step(const trace::Step& raw, Burst& burst) const {
    if (site_of(raw.site) < 0 || raw.lanes == 0) return;
    Step& step = burst.steps.emplace_back(Step{.site = site_of(raw.site), .block = raw.block});
    step.is_retry = raw.repeats != 0 && sample.sites[step.site].instruction.may_retry();
    if (raw.moved_alike != 0) {
      step.previous_site = site_of(raw.previous_site);
      step.moved = raw.moved;
    }
    for (std::uint32_t lane = 0; lane < trace::kLanes; ++lane) {
      if ((raw.lanes >> lane & 1) == 0) continue;
      // The nearest address with that low half. Only distances beyond 2 GiB come out wrong.
      const auto distance = static_cast<std::int32_t>(raw.low[lane] - raw.address);
      step.of_lanes[step.lanes++] = raw.address + distance;
    }
    std::sort(step.of_lanes.begin(), step.of_lanes.begin() + step.lanes);
  }

  const trace::Counts& counts_;
  std::array<int, trace::kSites> index_{};
};

// Whether a quarter of the steps meet in one queue. Among few steps, less may well be chance.
bool has_hot_queue(const Burst& burst) {
  std::map<std::uint64_t, std::size_t> steps_in;
  for (const Step& step : burst.steps) {
    std::uint64_t last = UINT64_MAX;
    for (const std::uint64_t address : step.addresses()) {
      const std::uint64_t queue = queue_of(address / kSectorBytes);
      if (std::exchange(last, queue) != queue && 4 * ++steps_in[queue] > burst.steps.size())
        return true;
    }
  }
  return false;
}

// A loop's traced attempts include those that other warps caused, so they count where there are
// any.
SharedAtomic shared_kind(const Site& site, bool has_attempts) {
  if (site.instruction.retry_loop) return has_attempts ? SharedAtomic::attempt : SharedAtomic::loop;
  return site.instruction.opcode.starts_with("ATOMS.POPC") ? SharedAtomic::counting
                                                           : SharedAtomic::native;
}

}  // namespace

TraceFile read_trace(std::string_view bytes, const Costs& costs) {
  TraceFile file{take<trace::Counts>(bytes, 1)[0]};
  const trace::Counts& counts = file.counts;
  const auto first = [](std::uint64_t count, std::uint64_t most) { return std::min(count, most); };
  price_misses(take<trace::Touch>(bytes, first(counts.touches, trace::kTouches)), costs, file);
  file.bursts = take<trace::Step>(bytes, first(counts.steps, trace::kBursts * trace::kBurstSteps));
  for (const trace::Site& site : counts.sites)
    file.of_sites.push_back(take<trace::Step>(bytes, first(site.steps[0], trace::kSiteSteps)));
  return file;
}

Sample sample_in(const TraceFile& file, const InstructionAt& at, double share) {
  Reader reader(file.counts, at);
  reader.add_misses(file.miss_seconds);
  reader.add_bursts(file.bursts);
  for (std::size_t i = 0; i < trace::kSites; ++i) {
    if (!file.of_sites[i].empty()) reader.add_steps_of_site(i, file.of_sites[i]);
  }
  reader.scale_sites(share);
  return std::move(reader.sample);
}

std::vector<Time> price(const Sample& sample, const Costs& costs) {
  const double idle_sms =
      std::max(1.0, static_cast<double>(costs.sm_count) / static_cast<double>(sample.blocks));
  std::vector<Time> times(sample.sites.size());
  for (const Burst& burst : sample.bursts) {
    // Each site is two sources: its first attempts, and its retries.
    Window window(costs, 2 * static_cast<int>(sample.sites.size()));
    for (Step step : burst.steps) {
      const Site& site = sample.sites[step.site];
      const Instruction& is = site.instruction;
      const std::span addresses(step.of_lanes.data(), step.lanes);
      if (site.shared) {
        const SharedAtomic kind = shared_kind(site, site.retries > 0 && !burst.is_sparse);
        times[step.site].add(shared_time(addresses, site.bytes, kind, costs),
                             burst.weight * site.scale[step.is_retry] * idle_sms);
      } else {
        window.add(addresses, {is.floats && !is.compares, is.returns, is.compares},
                   step.is_retry ? 0 : site.miss_seconds, 2 * step.site + int{step.is_retry});
      }
    }
    const bool may_be_hot = !burst.is_sparse || has_hot_queue(burst);
    for (std::size_t source = 0; Time time : window.times()) {
      if (!may_be_hot) time.hot = 0;
      times[source / 2].add(time, burst.weight * sample.sites[source / 2].scale[source % 2]);
      ++source;
    }
  }
  return times;
}

}  // namespace contend::bench::profiler
