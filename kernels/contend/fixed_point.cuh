// Sums of floats kept as integers, which give the same bits in any order.
#pragma once

#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>

namespace contend {

// A sum in the units of a fixed_point. All zero bytes are a sum of 0.
struct fixed_sum {
  // Twice the sum, plus 1 after an overflow. Sums are added in even amounts, so that bit stays.
  long long bits;

  // Whether it was given a NaN or a value beyond the bound, or grew too large. It has room for
  // at least 2^31 times the bound.
  __host__ __device__ bool overflowed() const { return (bits & 1) != 0; }
};

// The scale for values from -bound to bound. Each is rounded by at most bound / 2^30, or by 2^-127
// if that is more. With a bound that is negative, infinite or NaN, every value overflows.
class fixed_point {
 public:
  __host__ __device__ explicit fixed_point(float bound) : bound_(bound <= FLT_MAX ? bound : -1) {
    constexpr float kLeastBound = 0x1p-97F;  // the scale of a smaller one is no float
    int exponent = 0;
    frexpf(fmaxf(bound_, kLeastBound), &exponent);
    scale_ = ldexpf(1, 30 - exponent);
  }

  // NaN if the sum overflowed.
  __host__ __device__ double value_of(fixed_sum sum) const {
    return sum.overflowed() ? NAN : static_cast<double>(sum.bits / 2) / scale_;
  }

  __host__ __device__ bool allows(float value) const { return fabsf(value) <= bound_; }

#ifdef __CUDACC__
  // Of a value that it allows: from -2^30 to 2^30.
  __device__ int units_of(float value) const { return __float2int_rn(value * scale_); }
#endif

 private:
  float bound_;
  float scale_;  // a power of two, so that scaling is exact
};

}  // namespace contend
