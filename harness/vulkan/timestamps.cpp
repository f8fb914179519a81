#include "harness/vulkan/timestamps.hpp"

#include <fmt/format.h>

#include <utility>

namespace contend::bench::vulkan {
namespace {

constexpr std::uint32_t kMostStamps = 4;  // around a launch, and around the clock probe

// No device starts and ends a command sooner, or runs invocations faster. Both are over ten times
// beyond an H100.
constexpr double kLeastSeconds = 100e-9;
constexpr double kMostInvocationsPerSecond = 1e14;

std::string why_impossible(double seconds, std::int64_t invocations, double waited_seconds) {
  // An end before the start wraps around to a huge time. The margin is for two different clocks.
  if (!(seconds <= 1.1 * waited_seconds + 100e-6)) {
    return fmt::format("the device's timestamps give {:.3g} s, but the host waited only {:.3g} s",
                       seconds, waited_seconds);
  }
  if (seconds >= kLeastSeconds + static_cast<double>(invocations) / kMostInvocationsPerSecond)
    return {};
  return fmt::format("the device's timestamps give {:.3g} s, less than any GPU needs", seconds);
}

}  // namespace

Timestamps::Timestamps(const Physical& physical, const vk::raii::Device& device)
    : physical_(physical), pool_(device, {{}, vk::QueryType::eTimestamp, kMostStamps}) {}

void Timestamps::include(const vk::raii::CommandBuffer& commands, std::int64_t invocations,
                         Elapsed& total) {
  if (stamps_ % 2 == 0) {
    if (stamps_ == 0) commands.resetQueryPool(*pool_, 0, kMostStamps);
    intervals_.push_back({&total, 0});
    stamp(commands);
    // Nothing but this barrier keeps later commands from starting before the timestamp.
    commands.pipelineBarrier(vk::PipelineStageFlagBits::eAllCommands,
                             vk::PipelineStageFlagBits::eAllCommands, {}, {}, {}, {});
  }
  intervals_.back().invocations += invocations;
}

void Timestamps::stop(const vk::raii::CommandBuffer& commands) {
  if (stamps_ % 2 == 1) stamp(commands);
}

// At this stage a timestamp is taken once every earlier command has finished.
void Timestamps::stamp(const vk::raii::CommandBuffer& commands) {
  commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *pool_, stamps_++);
}

void Timestamps::collect(double waited_seconds) {
  const std::vector<Interval> intervals = std::exchange(intervals_, {});
  const std::uint32_t count = std::exchange(stamps_, 0);
  if (count == 0) return;
  // The submission has ended, so a timestamp that is not there yet would never come.
  const auto [status, ticks] = pool_.getResults<std::uint64_t>(
      0, count, sizeof(std::uint64_t) * count, sizeof(std::uint64_t), vk::QueryResultFlagBits::e64);
  const std::uint64_t valid = ~std::uint64_t{0} >> (64 - physical_.timestamp_bits);
  for (std::size_t i = 0; i < intervals.size(); ++i) {
    const double seconds = 1e-9 * physical_.properties.limits.timestampPeriod *
                           static_cast<double>((ticks[2 * i + 1] - ticks[2 * i]) & valid);
    Elapsed& total = *intervals[i].total;
    total.seconds += seconds;
    ++total.submissions;
    if (!total.fault.empty()) continue;
    total.fault = status == vk::Result::eSuccess
                      ? why_impossible(seconds, intervals[i].invocations, waited_seconds)
                      : "the device wrote no timestamp";
  }
}

}  // namespace contend::bench::vulkan
