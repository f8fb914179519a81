// Turns a caller's index into a key as the library reads it, so the check needs no pass of its own.
#pragma once

#include <cassert>

#include "calls.hpp"
#include "contend/inputs.cuh"

#ifdef NDEBUG  // then the C library leaves it out
extern "C" __host__ __device__ void __assert_fail(const char*, const char*, unsigned,
                                                  const char*) noexcept __attribute__((noreturn));
#endif

namespace contend::python {

// A failed assertion, as in PyTorch, whatever NDEBUG says. Thousands of threads may fail together.
// One prints, and the others give it time to.
[[noreturn]] static __device__ __noinline__ void fail_for_index(Call call, bool is_of_source) {
  constexpr unsigned kNapNs = 1000000;
  constexpr int kNaps = 1000;
  static unsigned reported;
  if (atomicExch(&reported, 1) == 0) {
    __assert_fail(is_of_source ? "A source_index is out of bounds for source. To ignore such "
                                 "indices, pass mode=\"drop\"."
                               : "An index is out of bounds for the output. To ignore such "
                                 "indices, pass mode=\"drop\".",
                  "Contend", 0,
                  call == Call::index_add      ? "contend.index_add"
                  : call == Call::index_reduce ? "contend.index_reduce"
                  : call == Call::scatter_min  ? "contend.scatter_min"
                                               : "contend.scatter_max");
  }
#pragma unroll 1
  for (int nap = 0; nap < kNaps; ++nap) __nanosleep(kNapNs);
  __trap();
  __builtin_unreachable();
}

// Takes an index as an unsigned integer. Gives its row, or the number of rows if it is ignored.
class IndexRule {
 public:
  IndexRule(const Scatter& job, bool is_of_source)
      : rows_(static_cast<unsigned>((is_of_source ? job.source : job.output).size)),
        call_(job.call),
        raises_(job.outside != Outside::drop),
        is_of_source_(is_of_source) {
    const Type type = (is_of_source ? job.source_index : job.index).type;
    if (job.outside == Outside::negative_from_the_end && (type == Type::i32 || type == Type::i64))
      end_ = rows_;
  }

  template <class Index>
  __device__ unsigned operator()(Index index) const {
    if (index < rows_) return static_cast<unsigned>(index);
    if (-index <= end_) return static_cast<unsigned>(index + end_);
    if (raises_) fail_for_index(call_, is_of_source_);
    return rows_;
  }

 private:
  unsigned rows_;
  unsigned end_ = 0;  // where negative indices count from, or 0 if they are outside
  Call call_;
  bool raises_;
  bool is_of_source_;
};

// For single values, whose indices are much of what a kernel reads.
template <class Index>
auto value_keys(const Scatter& job) {
  return mapped<unsigned>(job.index.as<const Index>(), IndexRule(job, false));
}

// Indices of rows are read once per row, so one kernel serves both widths.
struct RowIndex {
  __device__ std::uint64_t operator()(std::int64_t i) const {
    if (indices == nullptr) return i;
    // A narrow index keeps its sign, which only the rule may take for one.
    return is_wide ? static_cast<const std::int64_t*>(indices)[i]
                   : static_cast<const std::int32_t*>(indices)[i];
  }

  const void* indices;  // null for 0, 1, 2 and so on
  bool is_wide;
};

using RowKeys = mapped_input<unsigned, computed_input<std::uint64_t, RowIndex>, IndexRule>;

inline RowKeys row_keys(const Scatter& job, bool is_of_source = false) {
  const Array& index = is_of_source ? job.source_index : job.index;
  const bool is_wide = index.type == Type::i64 || index.type == Type::u64;
  return mapped<unsigned>(computed<std::uint64_t>(RowIndex{index.data, is_wide}),
                          IndexRule(job, is_of_source));
}

}  // namespace contend::python
