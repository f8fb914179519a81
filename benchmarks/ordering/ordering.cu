// The strategies of the `ordering` family on CUDA.
#include "ordering/family.hpp"
#include "ordering/litmus.cuh"
#include "support/each.cuh"

namespace contend::bench::ordering_family {
namespace {

struct Instances : LitmusInput {
  using LitmusInput::LitmusInput;

  void reset() override {
    for (const auto* array : {&words, &arrived}) array->clear();
    for (const auto* array : {&y_reads, &x_reads}) array->poison();
  }

  Check verify() override { return verdict(Forbids::all); }
  Check verdict(Forbids forbids) const {
    return judge(y_reads.to_host(), x_reads.to_host(), forbids);
  }

  DeviceArray<u32> words{2 * items * kLitmusStride, kContended};
  DeviceArray<u32> arrived{pairs(), kContended};
  DeviceArray<u32> stressed{32 << kStressedBits, kContended};
  DeviceArray<u32> y_reads{items};
  DeviceArray<u32> x_reads{items};
};

Launch running(Instances& w, void (*kernel)(Litmus), Forbids forbids) {
  return {.run =
              [=, &w] {
                launch(kernel, {2 * w.pairs(), kLitmusThreads},
                       Litmus{w.test, w.word_bits(), w.stress, w.words.data(), w.arrived.data(),
                              w.stressed.data(), w.y_reads.data(), w.x_reads.data()});
              },
          .verify = [=, &w] { return w.verdict(forbids); }};
}

__global__ void set_first(u32* y_reads, u32* x_reads, u32 y, u32 x) { *y_reads = y, *x_reads = x; }

Launch one_weak_outcome(Instances& w) {
  Launch wrong = running(w, run_litmus<ModifyingAccesses>, Forbids::all);
  wrong.run = [&w, right = wrong.run] {
    right();
    launch(set_first, {1, 1}, w.y_reads.data(), w.x_reads.data(), w.weak_y(), w.weak_x());
  };
  return wrong;
}

const auto declared = [] {
  Declare<Instances> family(family_on(""));
  const auto add = [&](const Ordering& way, void (*kernel)(Litmus)) {
    family.strategy(way.strategy, [=](Instances& w) { return running(w, kernel, way.forbids); });
  };
  add(kNoOrdering, run_litmus<RelaxedAccesses>);
  add(kBlockFence, run_litmus<FencedAccesses<kAcqRel, cuda::thread_scope_block>>);
  add(kAcquireRelease, run_litmus<Accesses<kRelease, kAcquire>>);
  add(kDeviceFence, run_litmus<FencedAccesses<kAcqRel, kDevice>>);
  add(kSequentialFence, run_litmus<FencedAccesses<cuda::memory_order_seq_cst, kDevice>>);
  add(kModifying, run_litmus<ModifyingAccesses>);
  return family.fault("one_weak_outcome", one_weak_outcome).sweeps(sweeps());
}();

}  // namespace
}  // namespace contend::bench::ordering_family
