// What index_add multiplies by: `alpha`, and a weight for each row.
#pragma once

#include <type_traits>

#include "calls.hpp"

namespace contend::python {

// 16-bit floats are multiplied as floats, since their own product might be rounded to zero.
template <class Value>
using Product = std::conditional_t<sizeof(Value) == 2, float, Value>;

template <class Value>
class TimesAlpha {
 public:
  explicit TimesAlpha(const Scatter& job) : alpha_(static_cast<Product<Value>>(job.alpha)) {}

  // A product is rounded on its own, so that a sum does not depend on what a compiler fuses.
  __device__ Product<Value> operator()(Product<Value> value) const {
    if constexpr (std::is_integral_v<Value>) {
      return static_cast<Value>(static_cast<std::make_unsigned_t<Value>>(value) * alpha_);  // wraps
    } else if constexpr (std::is_same_v<Value, double>) {
      return __dmul_rn(value, alpha_);
    } else {
      return __fmul_rn(value, alpha_);
    }
  }

 private:
  Product<Value> alpha_;
};

template <class Value>
class RowWeight {
 public:
  explicit RowWeight(const Scatter& job)
      : weights_(job.weights.data), is_float_(job.weights.type == Type::f32), times_alpha_(job) {}

  __device__ Product<Value> operator()(std::int64_t i) const {
    if (weights_ == nullptr) return times_alpha_(1);
    if (sizeof(Value) == 2 && is_float_)
      return times_alpha_(static_cast<const Product<Value>*>(weights_)[i]);
    return times_alpha_(static_cast<const Value*>(weights_)[i]);
  }

 private:
  const void* weights_;
  bool is_float_;
  TimesAlpha<Value> times_alpha_;
};

}  // namespace contend::python
