#include "program/profile/pattern.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace contend::bench::profiler {
namespace {

struct Extent {
  void cover(const Step& step) {
    first = std::min(first, step.addresses().front());
    last = std::max(last, step.addresses().back());
  }
  [[nodiscard]] bool meets(const Extent& other) const {
    return first <= other.last + kSectorBytes && other.first <= last + kSectorBytes;
  }

  std::uint64_t first = UINT64_MAX, last = 0;
};

// Joins the sites with one opcode for which together(a, b, whether their addresses overlap).
template <class Together>
std::vector<Group> groups_in(const Sample& sample, Together together) {
  const std::vector<Site>& sites = sample.sites;
  std::vector<Extent> extents(sites.size());
  sample.for_each_step([&](const Step& step, double) { extents[step.site].cover(step); });
  std::vector<int> label(sites.size());
  std::iota(label.begin(), label.end(), 0);
  for (std::size_t a = 0; a < sites.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (sites[a].instruction.opcode == sites[b].instruction.opcode &&
          sites[a].shared == sites[b].shared &&
          together(sites[a].instruction, sites[b].instruction, extents[a].meets(extents[b])))
        std::ranges::replace(label, int{label[a]}, int{label[b]});
    }
  }
  std::vector<Group> groups(sites.size());
  for (int i = 0; i < std::ssize(sites); ++i) groups[label[i]].insert(i);
  std::erase(groups, Group{});
  return groups;
}

bool same_line(const Instruction& a, const Instruction& b) {
  return a.line == b.line && a.file == b.file;
}

// A lock is often tried again at the same address, or else is given back by an exchange there. A
// loop that claims one cell after another comes back to one only by chance.
bool is_spin_lock(const Sample& sample, const Group& group, const Site& all) {
  if (all.instruction.retry_loop || all.instruction.combine == Combine::add) return false;
  if (all.instruction.may_spin && 10 * all.retries > all.atomics) return true;
  bool is_released = false;
  sample.for_each_step([&](const Step& step, double) {
    is_released |= group.contains(step.previous_site) && !group.contains(step.site) &&
                   step.moved == 0 &&
                   sample.sites[step.site].instruction.combine == Combine::exchange;
  });
  return all.instruction.may_spin && is_released;
}

void add_heat(const std::unordered_map<std::uint64_t, double>& on_address, double atomics,
              Pattern& pattern) {
  std::unordered_map<std::uint64_t, double> on_queue;
  for (const auto& [address, count] : on_address) {
    const double share = std::min(1.0, count / atomics);
    if (share > pattern.hottest_share) {
      pattern.hottest_share = share;
      pattern.hottest = address;
    }
    double& in_queue = on_queue[queue_of(address / kSectorBytes)];
    pattern.hottest_queue_share = std::max(pattern.hottest_queue_share, in_queue += share);
    pattern.shares[(address - pattern.first) * Pattern::kBins / pattern.span] += share;
  }
}

}  // namespace

std::vector<Group> calls_in(const Sample& sample) {
  return groups_in(sample, [](const Instruction& a, const Instruction& b, bool overlap) {
    return same_line(a, b) && (a.line != 0 || overlap);
  });
}

std::vector<Group> arrays_in(const Sample& sample) {
  return groups_in(sample, [](const Instruction& a, const Instruction& b, bool overlap) {
    return overlap || (a.line != 0 && same_line(a, b));
  });
}

bool continues_record(const Step& step, const Sample& sample, const Group& group) {
  return group.contains(step.previous_site) &&
         std::abs(std::int64_t{step.moved}) == sample.sites[step.site].bytes;
}

Step merged(Step step) {
  const auto first = step.of_lanes.begin();
  step.lanes = std::unique(first, first + step.lanes) - first;
  return step;
}

Pattern pattern_of(const Sample& sample, const Group& group) {
  constexpr double kLongestRecord = 16;
  Pattern pattern{sample.sites[*group.begin()]};
  Site& all = pattern.site;
  all.steps = all.atomics = all.retries = 0;
  const auto loops = [&](int index) { return sample.sites[index].instruction.may_retry(); };
  // The compiler may make a loop's first attempt an instruction of its own.
  const bool is_peeled = !std::ranges::all_of(group, loops);
  for (const int index : group) {
    const Site& site = sample.sites[index];
    const bool only_retries = is_peeled && loops(index);
    all.steps += only_retries ? 0 : site.steps;
    (only_retries ? all.retries : all.atomics) += site.atomics;
    all.retries += site.retries;
    if (loops(index)) all.instruction = site.instruction;
  }
  // One fix stands for them all, so it must suit each.
  for (const int index : group) {
    const Instruction& one = sample.sites[index].instruction;
    Instruction& is = all.instruction;
    if (is.may_retry() && !one.may_retry()) continue;
    is.result_is_used |= one.result_is_used;
    is.only_combines &= one.only_combines && one.combine == is.combine && one.floats == is.floats &&
                        one.keeps_greatest == is.keeps_greatest;
  }
  pattern.is_lock = is_spin_lock(sample, group, all);

  double steps = 0, atomics = 0, addresses = 0, records = 0, stencil_records = 0, rows = 0;
  std::size_t sampled = 0;
  Extent extent;
  std::unordered_map<std::uint32_t, Extent> of_block;
  std::unordered_map<std::uint64_t, double> on_address;
  sample.for_each_step([&](const Step& step, double weight) {
    if (step.is_retry || !group.contains(step.site)) return;
    const std::size_t distinct = merged(step).lanes;
    ++sampled;
    steps += weight;
    atomics += weight * static_cast<double>(step.lanes);
    addresses += weight * static_cast<double>(distinct);
    pattern.one_address += distinct == 1 ? weight : 0;
    const std::uint64_t reach = step.addresses().back() - step.addresses().front();
    if (2 * distinct >= trace::kLanes && reach == (distinct - 1) * all.bytes) rows += weight;
    if (!continues_record(step, sample, group)) {
      records += weight;
      stencil_records += group.contains(step.previous_site) ? weight : 0;
    }
    extent.cover(step);
    of_block[step.block].cover(step);
    for (const std::uint64_t address : step.addresses()) on_address[address] += weight;
  });
  if (steps == 0) return pattern;

  pattern.lanes = static_cast<double>(all.atomics) / static_cast<double>(all.steps);
  pattern.lanes_per_address = atomics / addresses;
  pattern.one_address /= steps;
  pattern.record = static_cast<int>(std::lround(steps / std::max(records, steps / kLongestRecord)));
  pattern.is_stencil = 2 * stencil_records >= records;
  pattern.is_rows = 2 * rows > steps;
  pattern.first = extent.first;
  pattern.span = extent.last - extent.first + all.bytes;
  for (const auto& [block, own] : of_block)
    pattern.block_span = std::max(pattern.block_span, own.last - own.first + all.bytes);
  // A few steps of a block do not show how far it reaches.
  if (sampled < 8 * of_block.size()) pattern.block_span = pattern.span;
  add_heat(on_address, atomics, pattern);
  return pattern;
}

}  // namespace contend::bench::profiler
