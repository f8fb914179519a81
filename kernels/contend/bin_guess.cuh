// A quick guess at a sample's even bin, which also knows when rounding could have made it wrong.
//
// It is for callers who have their own, nearly even, edges. Use it in the function of a mapped()
// input, and compare with a real edge only where the guess is not sure:
//
//   const auto guess = guess_of(sample);
//   return guess.is_sure ? guess.bin() : guess.edge - (sample < edges[guess.edge]);
//
// That line needs finds_the_edge(). Without it, search the edges for a sample that is not sure.
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace contend {

// `Real` is float or double. Construct it on the host, and copy it to the device.
template <class Real>
class bin_guess {
 public:
  struct result {
    unsigned edge;  // the nearest
    Real past;      // how far the sample is above it, in bins
    bool is_sure;

    __host__ __device__ unsigned bin() const { return edge - (past < 0); }
  };

  // The first edge is `lower`, and edge number `bins` is `upper`.
  // `unevenness` is how far the real edges may be from even spacing, in bins.
  bin_guess(unsigned bins, double lower, double upper, double unevenness = 0) {
    using Limits = std::numeric_limits<Real>;
    const double scale = bins / (upper - lower);
    // Beyond these a step could overflow or underflow.
    const double most = std::ldexp(1.0, Limits::max_exponent - 32);
    if (!(scale < most && scale > 1 / most && std::abs(lower) < Limits::max())) return;
    origin_ = static_cast<Real>(lower);
    scale_ = static_cast<Real>(scale);
    // The difference and the scale each round by half an epsilon, and a double scale does so twice.
    constexpr double kEpsilons = sizeof(Real) == 4 ? 1.25 : 2;
    const double doubt =
        kEpsilons * Limits::epsilon() * bins + std::abs(origin_ - lower) * scale + unevenness;
    if (doubt < 0.49) doubt_ = static_cast<Real>(doubt * 1.001);
  }

  // If so, a sample that is not sure lies in one of the two bins beside its `edge`.
  __host__ __device__ bool finds_the_edge() const { return doubt_ < 1; }

  // For a sample from the first edge to the last.
  __host__ __device__ result operator()(Real sample) const {
    // Adding this rounds to a whole number, and leaves it in the low bits.
    constexpr Real kRounder = sizeof(Real) == 4 ? 0x1p23 : 0x1p52;
    const Real rounded = std::fma(sample - origin_, scale_, kRounder);
    const Real past = std::fma(sample - origin_, scale_, kRounder - rounded);
    std::conditional_t<sizeof(Real) == 4, unsigned, std::uint64_t> bits;
    memcpy(&bits, &rounded, sizeof(bits));
    const auto edge = static_cast<unsigned>(sizeof(Real) == 4 ? bits % (1U << 23) : bits);
    return {edge, past, std::fabs(past) > doubt_};
  }

 private:
  Real origin_ = 0;
  Real scale_ = 0;
  Real doubt_ = std::numeric_limits<Real>::infinity();
};

}  // namespace contend
