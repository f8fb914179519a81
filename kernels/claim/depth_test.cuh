// Each pixel keeps its nearest fragment: a depth and a colour that must change together.
#pragma once

#include "common/atomic.cuh"
#include "common/patience.cuh"

namespace contend::bench {

struct Fragment {
  u32 pixel;
  u32 depth;
  u32 colour;

  // The depth is in the high bits, so the smallest word is the nearest fragment.
  __device__ u64 packed() const { return u64{depth} << 32 | colour; }
};

// No two fragments have the same depth.
__device__ inline Fragment fragment(u32 i, u32 pixels) {
  constexpr u64 kPixelSeed = 7;
  constexpr u64 kColourSeed = 8;
  return {random_below(kPixelSeed, i, pixels), shuffle_bits(i, 31),
          static_cast<u32>(random_bits(kColourSeed, i))};
}

struct Frame {
  u64* pixels;  // all ones at the start
  u32* locks;
  u32 size;
  SpinLimit limit;

  __device__ Fragment own_fragment() const { return fragment(thread_index(), size); }
};

// The only way if depth and colour do not fit one word.
static __global__ void depth_under_lock(Frame frame) {
  const Fragment own = frame.own_fragment();
  u64& pixel = frame.pixels[own.pixel];
  // A pixel only comes nearer, so a fragment that is already hidden needs no lock.
  const auto hidden = [&] { return atomic(pixel).load(kRelaxed) < own.packed(); };
  spin_until(frame.limit, [&] {
    return hidden() || try_under_lock(frame.locks[own.pixel], [&] {
             if (!hidden()) atomic(pixel).store(own.packed(), kRelaxed);
           });
  });
}

// A hidden fragment costs only a load.
static __global__ void depth_by_cas_loop(Frame frame) {
  const Fragment own = frame.own_fragment();
  const auto pixel = atomic(frame.pixels[own.pixel]);
  u64 seen = pixel.load(kRelaxed);
  spin_until(frame.limit, [&] {
    return seen < own.packed() || pixel.compare_exchange_strong(seen, own.packed(), kRelaxed);
  });
}

// One atomic, with no loop and nothing to wait for. Loading the pixel first is faster when most
// fragments are hidden.
template <bool kLooksFirst>
__global__ void depth_by_packed_min(Frame frame) {
  const Fragment own = frame.own_fragment();
  if (kLooksFirst && atomic(frame.pixels[own.pixel]).load(kRelaxed) < own.packed()) return;
  atomicMin(frame.pixels + own.pixel, own.packed());
}

}  // namespace contend::bench
