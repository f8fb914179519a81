// Makes an index outside the output a failed assertion on the device, as in PyTorch.
#pragma once

#include "calls.hpp"
#include "contend/detail/core/bins.cuh"
#include "contend/detail/fail.cuh"

namespace contend::python {

[[noreturn]] __device__ inline void fail_for_index(Call call) {
  detail::fail(call == Call::index_add     ? "contend.index_add"
               : call == Call::scatter_min ? "contend.scatter_min"
                                           : "contend.scatter_max",
               "An index is out of bounds for the output. To ignore such indices, pass "
               "mode=\"drop\".");
}

// The library's kernels apply it as they read the indices, so the check needs no pass of its own.
class IndexRule {
 public:
  unsigned bins;

  explicit IndexRule(const Scatter& job)
      : bins(static_cast<unsigned>(job.output.size)),
        raises_(job.raises),
        call_(job.call),
        type_(job.index.type) {}

  template <class Key>
  __device__ unsigned operator()(Key key) const {
    const unsigned bin = detail::KeyIsBin{bins}(key);
    if (raises_ && bin == bins) fail_for_index(call_);
    return bin;
  }

  cudaError_t check_all(const void* keys, std::int64_t n, cudaStream_t stream) const {
    if (!raises_) return cudaSuccess;
    return prepare(stream, {}, {{const_cast<void*>(keys), type_, n}, bins, call_});
  }

 private:
  bool raises_;
  Call call_;
  Type type_;
};

}  // namespace contend::python
