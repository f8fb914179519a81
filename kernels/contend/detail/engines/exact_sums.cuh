// Float sums that have the same bits in any order, without a sort. The exponents are divided into
// bands, and each cell has a 64-bit integer for each band. A float is a whole multiple of its
// band's unit, so it is added without rounding. Only the last step, which joins the bands, rounds.
#pragma once

#include "contend/detail/core/sink.cuh"
#include "contend/detail/core/source.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

class Bands {
 public:
  using Sum = unsigned long long;
  static constexpr std::int64_t kMostItems = 1 << 30;

  // As wide as they can be, if a sum of n items must not overflow.
  explicit Bands(std::int64_t n)
      : width_(63 - kFractionBits - bits_for(n)),
        inverse_(static_cast<unsigned>(ceil_div(1 << 16, width_))),
        finite_(static_cast<unsigned>(ceil_div(kNotFinite - 1, width_))) {}

  // The last one counts infinities: positive ones in its low half, and negative ones in its high
  // half. A NaN counts as one of each.
  __host__ __device__ unsigned count() const { return finite_ + 1; }

  __device__ unsigned band_of(float value) const {
    return exponent_of(value) == kNotFinite ? finite_ : scale_of(value) * inverse_ >> 16;
  }

  __device__ Sum units_of(float value) const {
    if (exponent_of(value) == kNotFinite) return Sum{!(value < 0)} + (Sum{!(value > 0)} << 32);
    constexpr unsigned kOne = 1U << kFractionBits;
    const Sum digits = (__float_as_uint(value) & (kOne - 1)) | (exponent_of(value) > 0 ? kOne : 0);
    const Sum units = digits << (scale_of(value) - band_of(value) * width_);
    return __float_as_int(value) < 0 ? 0 - units : units;
  }

  // Band b of this cell is sums[b * stride].
  __device__ float total_of(const Sum* sums, std::size_t stride) const {
    constexpr int kLeastExponent = -149;
    double total = 0;
#pragma unroll 8
    for (unsigned band = 0; band < finite_; ++band) {
      const int exponent = kLeastExponent + static_cast<int>(band * width_);
      const double unit = __hiloint2double((1023 + exponent) << 20, 0);
      total += static_cast<double>(static_cast<long long>(sums[band * stride])) * unit;
    }
    const Sum infinities = sums[finite_ * stride];
    if (static_cast<unsigned>(infinities) != 0) total += INFINITY;
    if (infinities >> 32 != 0) total -= INFINITY;
    return static_cast<float>(total);
  }

 private:
  static constexpr int kFractionBits = 23;
  static constexpr unsigned kNotFinite = 255;

  __device__ static unsigned exponent_of(float value) {
    return __float_as_uint(value) >> kFractionBits & kNotFinite;
  }

  // A finite float's last digit is worth 2^(this - 149).
  __device__ static unsigned scale_of(float value) { return max(exponent_of(value), 1U) - 1; }

  unsigned width_;    // in exponents
  unsigned inverse_;  // 2^16 / width_, rounded up
  unsigned finite_;
};

// An item's key in an array of sums by band and cell.
template <class Source>
struct BandedKey {
  Source source;
  Bands bands;

  __device__ unsigned operator()(std::int64_t i) const {
    const auto item = source.load(i);
    const unsigned cell = source.bin_of(item.key);
    const unsigned cells = source.bin_of.bins;
    const unsigned band = bands.band_of(to_sum(source.value_of(item.value)));
    return cell < cells ? band * cells + cell : ~0U;
  }
};

template <class Map>
struct BandedUnits {
  Map value_of;
  Bands bands;

  template <class Value>
  __device__ Bands::Sum operator()(Value value) const {
    return bands.units_of(to_sum(value_of(value)));
  }
};

// The same items, as integers for that array.
template <class Source>
auto in_bands(const Source& source, Bands bands) {
  return source_of(computed<unsigned>(BandedKey<Source>{source, bands}),
                   KeyIsBin{bands.count() * source.bin_of.bins}, source.values, source.n,
                   BandedUnits<decltype(source.value_of)>{source.value_of, bands});
}

template <class Cell>
CONTEND_HIDDEN __global__ void join_bands(const Bands::Sum* sums, Bands bands, unsigned cells,
                                          AddTotalTo<Cell> sink) {
  wait_for_previous_kernel();
  const unsigned cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= cells) return;
  if (const float total = bands.total_of(sums + cell, cells); total != 0) sink(cell, total);
}

}  // namespace contend::detail
