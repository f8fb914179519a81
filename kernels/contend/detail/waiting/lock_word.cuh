// The atomics that a mutex does on one of its words. Also compiles as plain C++.
#pragma once

#include <cuda/atomic>

#include "contend/detail/waiting/clock.cuh"

namespace contend::detail {

// cuda::atomic_ref takes generic addresses. In shared memory those make a contended lock a tenth
// slower, so that case has its own instructions.
template <cuda::thread_scope Scope>
class LockWord {
 public:
  CONTEND_HOST_DEVICE explicit LockWord(unsigned& word) : word_(word) {}

  // Returns the old value.
  CONTEND_HOST_DEVICE unsigned acquire_or(unsigned bits) const {
#ifdef __CUDA_ARCH__
    if (in_shared()) {
      unsigned seen;
      asm volatile("atom.acquire.cta.shared.or.b32 %0, [%1], %2;"
                   : "=r"(seen)
                   : "l"(address()), "r"(bits)
                   : "memory");
      return seen;
    }
#endif
    return Atomic(word_).fetch_or(bits, cuda::memory_order_acquire);
  }

  CONTEND_HOST_DEVICE void release_zero() const {
#ifdef __CUDA_ARCH__
    if (in_shared()) {
      asm volatile("st.release.cta.shared.u32 [%0], 0;" ::"l"(address()) : "memory");
      return;
    }
#endif
    Atomic(word_).store(0, cuda::memory_order_release);
  }

  // The rest are relaxed.
  CONTEND_HOST_DEVICE unsigned load() const {
#ifdef __CUDA_ARCH__
    if (in_shared()) return *static_cast<volatile unsigned*>(&word_);
#endif
    return Atomic(word_).load(cuda::memory_order_relaxed);
  }

  // Returns the old value.
  CONTEND_HOST_DEVICE unsigned increment() const {
#ifdef __CUDA_ARCH__
    if (in_shared()) {
      unsigned seen;
      asm volatile("atom.relaxed.cta.shared.add.u32 %0, [%1], 1;"
                   : "=r"(seen)
                   : "l"(address())
                   : "memory");
      return seen;
    }
#endif
    return Atomic(word_).fetch_add(1, cuda::memory_order_relaxed);
  }

  CONTEND_HOST_DEVICE void decrement_if(bool condition) const {
#ifdef __CUDA_ARCH__
    if (in_shared()) {
      asm volatile(
          "{.reg .pred p; setp.ne.u32 p, %1, 0; @p red.relaxed.cta.shared.add.u32 [%0], -1;}" ::"l"(
              address()),
          "r"(unsigned{condition})
          : "memory");
      return;
    }
#endif
    if (condition) Atomic(word_).fetch_sub(1, cuda::memory_order_relaxed);
  }

 private:
  using Atomic = cuda::atomic_ref<unsigned, Scope>;

#ifdef __CUDACC__
  __device__ bool in_shared() const {
    return Scope == cuda::thread_scope_block && __isShared(&word_);
  }
  __device__ std::size_t address() const { return __cvta_generic_to_shared(&word_); }
#endif

  unsigned& word_;
};

}  // namespace contend::detail
