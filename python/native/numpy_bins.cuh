// The bins of numpy.histogram: its edges to the last bit, and each sample's place among them. Also
// compiles as plain C++.
#pragma once

#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "calls.hpp"
#include "contend/bin_guess.cuh"

namespace contend::python {

// To the nearest float of 16 or 32 bits.
__host__ __device__ inline float narrow(int bits, double value) {
  return bits == 16 ? __half2float(__double2half(value)) : static_cast<float>(value);
}

__host__ __device__ inline double round_to(int bits, double value) {
  return bits == 64 ? value : narrow(bits, value);
}

// What numpy.linspace gives. It computes in a float type of `arithmetic_bits`, rounding after each
// operation, and converts the result to one of `edge_bits`.
class Edges {
 public:
  explicit Edges(const Binning& binning)
      : bins_(binning.bins),
        arithmetic_bits_(binning.arithmetic_bits),
        edge_bits_(binning.edge_bits) {
    const auto rounded = [&](double value) { return round_to(arithmetic_bits_, value); };
    const double upper = rounded(static_cast<double>(binning.upper.value));
    lower_ = rounded(static_cast<double>(binning.lower.value));
    step_ = rounded(rounded(upper - lower_) / rounded(bins_));
    last_ = round_to(edge_bits_, upper);
    float_lower_ = static_cast<float>(lower_);
    float_step_ = static_cast<float>(step_);
  }

  __host__ __device__ double operator[](unsigned i) const {
    if (i == bins_) return last_;
    if (arithmetic_bits_ == 16) return computed<16>(i);
    if (arithmetic_bits_ == 32) return computed<32>(i);
    return round_to(edge_bits_, computed<64>(i));
  }

  // Any edge but the last, before it is converted. Products are written as fma(a, b, 0), so that no
  // compiler fuses them with the sum.
  template <int kArithmeticBits>
  __host__ __device__ std::conditional_t<kArithmeticBits == 64, double, float> computed(
      unsigned i) const {
    if constexpr (kArithmeticBits == 64) {
      return fma(static_cast<double>(i), step_, 0.0) + lower_;
    } else if constexpr (kArithmeticBits == 32) {
      return fmaf(static_cast<float>(i), float_step_, 0) + float_lower_;
    } else {
      const auto half = [](float value) { return __half2float(__float2half(value)); };
      return half(half(half(static_cast<float>(i)) * float_step_) + float_lower_);
    }
  }

  // The bin of a sample from the first edge to the last, however uneven they are.
  __host__ __device__ unsigned search(double sample) const {
    auto bin = static_cast<unsigned>(fmin(fmax((sample - lower_) / step_, 0.0), bins_ - 1.0));
    while (sample < (*this)[bin]) --bin;
    while (bin + 1 < bins_ && sample >= (*this)[bin + 1]) ++bin;
    return bin;
  }

  // At most how far an edge is from even spacing, in bins. Infinite unless all are finite and each
  // is above the one before.
  double unevenness() const {
    constexpr double kRefused = std::numeric_limits<double>::infinity();
    const double first = (*this)[0];
    const double width = last_ - first;
    if (!std::isfinite(first) || !std::isfinite(width) || width <= 0) return kRefused;
    const double largest = std::max(std::abs(first), std::abs(last_));
    // The width, the step, their product with the index, and the sum are each rounded.
    double error = 3 * rounding(arithmetic_bits_, width) + rounding(arithmetic_bits_, largest) +
                   rounding(arithmetic_bits_, 0) * bins_;
    if (edge_bits_ < arithmetic_bits_) error += 2 * rounding(edge_bits_, largest);
    if (const double bound = error / width * bins_; bound < 0.4) return bound;

    double farthest = 0;
    double before = first;
    for (unsigned i = 1; i <= bins_; ++i) {
      const double edge = (*this)[i];
      if (!(edge > before)) return kRefused;
      farthest = std::max(farthest, std::abs((edge - first) / width * bins_ - i));
      before = edge;
    }
    return farthest + 1e-5;
  }

 private:
  // A little more than rounding can change a number of this size by.
  static double rounding(int bits, double size) {
    if (bits == 16) return size * 0x1.1p-11 + 0x1p-24;
    return bits == 32 ? size * 0x1.1p-24 + 0x1p-149 : size * 0x1.1p-53 + 0x1p-1074;
  }

  unsigned bins_;
  int arithmetic_bits_;
  int edge_bits_;
  float float_lower_;
  float float_step_;
  double lower_;
  double step_;
  double last_;
};

__attribute__((noinline)) __host__ __device__ inline unsigned search_out_of_line(Edges edges,
                                                                                 double sample) {
  return edges.search(sample);
}

// A sample's bin is the last whose edge it reaches, and the last bin also holds its upper edge. As
// in NumPy, a 64-bit integer is first rounded to a double, but is compared exactly with a whole
// bound.
template <class Sample>
class NumpyBinRule {
  using Real =
      std::conditional_t<sizeof(Sample) <= 2 || std::is_same_v<Sample, float>, float, double>;
  static constexpr bool kRounded = std::is_integral_v<Sample> && sizeof(Sample) == 8;

 public:
  unsigned bins;

  // `unevenness` is that of the binning's edges, and is finite.
  NumpyBinRule(const Binning& binning, double unevenness)
      : bins(binning.bins),
        edges_(binning),
        guess_(bins, edges_[0], edges_[bins], unevenness),
        first_(static_cast<Real>(edges_[0])),
        last_(static_cast<Real>(edges_[bins])) {
    if (first_ < edges_[0]) first_ = std::nextafter(first_, std::numeric_limits<Real>::infinity());
    if (last_ > edges_[bins]) last_ = std::nextafter(last_, -std::numeric_limits<Real>::infinity());
    if (guess_.finds_the_edge() && binning.edge_bits == kOwnBits) {
      if (binning.arithmetic_bits == kOwnBits) near_edges_ = NearEdges::in_own_type;
      if (binning.arithmetic_bits == 64) near_edges_ = NearEdges::in_double;
    }
    if constexpr (kRounded) keep_within(binning.lower, binning.upper);
  }

  __host__ __device__ unsigned operator()(Sample given) const {
    const auto sample = static_cast<Real>(given);
    if (!(sample >= first_ && sample <= last_)) return bins;
    if constexpr (kRounded) {
      if (given < least_ || given > greatest_) return bins;
    }
    const auto guess = guess_(sample);
    if (guess.is_sure) return guess.bin();
    if (near_edges_ == NearEdges::search) return search_out_of_line(edges_, sample);
    return guess.edge - (guess.edge == bins || is_below(guess.edge, sample));
  }

 private:
  using Whole = std::conditional_t<kRounded, Sample, char>;

  // NumPy's edges have this type, unless a bound is a NumPy scalar of another one.
  static constexpr int kOwnBits = std::is_same_v<Sample, __half>                      ? 16
                                  : std::is_integral_v<Sample> || sizeof(Sample) == 8 ? 64
                                                                                      : 32;

  // How to place a sample that is near an edge. Data such as images has little else. Only the usual
  // ways are compiled in line, since each is compiled hundreds of times.
  enum class NearEdges { in_double, in_own_type, search };

  __host__ __device__ bool is_below(unsigned edge, Real sample) const {
    if constexpr (kOwnBits == 64) {
      return sample < edges_.computed<64>(edge);
    } else {
      return sample < (near_edges_ == NearEdges::in_double
                           ? narrow(kOwnBits, edges_.computed<64>(edge))
                           : edges_.computed<kOwnBits>(edge));
    }
  }

  void keep_within(Bound lower, Bound upper) {
    static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold any bound");
    const long double least = lower.is_whole ? std::max<long double>(lower.value, least_) : least_;
    const long double greatest =
        upper.is_whole ? std::min<long double>(upper.value, greatest_) : greatest_;
    least_ = least <= greatest ? static_cast<Whole>(least) : 1;
    greatest_ = least <= greatest ? static_cast<Whole>(greatest) : 0;
  }

  NearEdges near_edges_ = NearEdges::search;
  Edges edges_;
  bin_guess<Real> guess_;
  Real first_;  // the least and the greatest Real between the outer edges
  Real last_;
  Whole least_ = std::numeric_limits<Whole>::min();
  Whole greatest_ = std::numeric_limits<Whole>::max();
};

}  // namespace contend::python
