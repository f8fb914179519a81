// The device's own times of the commands in one submission. Only the back end's files include this.
#pragma once

#include <string>
#include <vector>

#include "harness/vulkan/physical.hpp"

namespace contend::bench::vulkan {

// The time of some commands, summed over the submissions that ran them.
struct Elapsed {
  double seconds = 0;
  int submissions = 0;
  std::string fault{};  // why it cannot be true, if it cannot
};

class Timestamps {
 public:
  Timestamps(const Physical& physical, const vk::raii::Device& device);

  // Makes the next command part of the open interval, or of a new one that adds to `total`.
  void include(const vk::raii::CommandBuffer& commands, std::int64_t invocations, Elapsed& total);
  // Ends the open interval, if there is one.
  void stop(const vk::raii::CommandBuffer& commands);
  // After the submission, for which the host waited that long.
  void collect(double waited_seconds);

 private:
  struct Interval {
    Elapsed* total;
    std::int64_t invocations;
  };

  void stamp(const vk::raii::CommandBuffer& commands);

  const Physical& physical_;
  vk::raii::QueryPool pool_;
  std::vector<Interval> intervals_;
  std::uint32_t stamps_ = 0;  // odd while an interval is open
};

}  // namespace contend::bench::vulkan
