// The strategies of the `ordering` family on Vulkan.
#include "ordering/family.hpp"
#include "support/vulkan/checks.hpp"

namespace contend::bench::vulkan::ordering_family {
namespace {

using namespace bench::ordering_family;

struct Instances : LitmusInput {
  using LitmusInput::LitmusInput;

  void reset() override {
    for (const Words* array : {&words, &arrived}) array->clear();
    for (const Words* array : {&y_reads, &x_reads}) array->poison();
  }

  Check verify() override { return verdict(Forbids::all); }
  [[nodiscard]] Check verdict(Forbids forbids) const {
    return judge(y_reads.to_host(), x_reads.to_host(), forbids);
  }

  Words words{2 * items * kLitmusStride, kContended};
  Words arrived{pairs(), kContended};
  Words stressed{32 << kStressedBits, kContended};
  Words y_reads{items};
  Words x_reads{items};
};

Launch running(Instances& w, const Ordering& way) {
  const Kernel kernel("litmus." + way.strategy.name, kLitmusThreads);
  // A device without the memory model promises nothing about a fence between workgroups.
  const Forbids forbids = gpu().has_memory_model ? way.forbids : Forbids::none;
  return {.run =
              [=, &w] {
                kernel.dispatch(2 * w.pairs(),
                                {w.words, w.arrived, w.stressed, w.y_reads, w.x_reads},
                                {static_cast<int>(w.test), w.word_bits(), w.stress,
                                 kLitmusInstances, kLitmusStride, kStressedBits, kMeetingTries});
              },
          .verify = [=, &w] { return w.verdict(forbids); }};
}

Launch only_weak_outcomes(Instances& w) {
  return {[&w] {
    w.y_reads.fill(w.weak_y());
    w.x_reads.fill(w.weak_x());
  }};
}

const auto declared = [] {
  Declare<Instances> family(family_on("vulkan"));
  for (const Ordering& way : {kNoOrdering, kBlockFence, kAcquireRelease, kDeviceFence, kModifying})
    family.strategy(way.strategy, [=](Instances& w) { return running(w, way); });
  return family.fault("only_weak_outcomes", only_weak_outcomes).sweeps(sweeps());
}();

}  // namespace
}  // namespace contend::bench::vulkan::ordering_family
