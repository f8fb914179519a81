// Adds your lock to the family `mutex`. See docs/your-kernel.md.
#pragma once

#include "harness/own.hpp"
#include "mutex/input.cuh"

namespace contend::bench {

template <class Lock>
struct OwnLock {
  Lock own;

  template <class Section>
  __device__ bool run(const Sections&, Section section) {
    own.lock();
    section();
    own.unlock();
    return true;
  }
};

// `Lock` has `__device__` functions lock() and unlock(), which must also order the plain memory
// accesses between them. Each lock is in global memory, and is made as `Lock{}` on the GPU before
// every launch. Several lanes of a warp may call lock() at once, for one lock or for several.
template <class Lock>
Added add_mutex(const Own& own) {
  const auto prepare = [](Mutex& w) {
    if (w.in_shared) throw Skip("applies only to global memory");
    using Wrapped = OwnLock<Lock>;
    return w.running(w.sections.work > 0 ? run_sections<true, Wrapped>
                                         : run_sections<false, Wrapped>);
  };
  return add_strategy<Mutex>("mutex", own, prepare,
                             [](const Axes& axes) { return axes.is("memory", "global"); });
}

}  // namespace contend::bench
