// The backward pass of Gaussian splatting. A block takes a tile of the image, and a thread a pixel.
// Each pixel that a Gaussian covers adds nine gradients to it, so many lanes add to one record.
#pragma once

#include "common/index.cuh"
#include "contend/detail/warp.cuh"

namespace contend::bench {

constexpr int kTileSide = 16;
constexpr int kTilePixels = kTileSide * kTileSide;
constexpr int kGradients = 9;  // one for each member of a Gaussian, in order

// As projected on the image. At an offset (dx, dy) from its centre, its opacity is multiplied by
// exp(-(xx dx^2 + yy dy^2) / 2 - xy dx dy).
struct Gaussian {
  float x, y;
  float xx, xy, yy;
  float opacity;
  float colour[3];
};

struct Pixel {
  float transmittance;  // how much light passes all the Gaussians
  float pull[3];        // the gradient of the loss by the pixel's colour
};

struct Scene {
  const Gaussian* gaussians;
  const u32* lists;        // for each tile, the Gaussians that may cover it, from front to back
  const u32* list_starts;  // and one more, for the end of the last
  const Pixel* pixels;     // tile by tile
  u32 tiles_across;
};

// How one Gaussian falls on one pixel. No compiler may round this differently in another kernel, or
// the kernels would disagree on which pixels are covered.
struct Cover {
  static constexpr float kLeastAlpha = 1.0F / 255;

  __host__ __device__ Cover(const Gaussian& g, float2 pixel)
      : dx(g.x - pixel.x), dy(g.y - pixel.y) {
    falloff = exp2f(-0.72134752F * fmaf(dx, fmaf(g.xx, dx, 2 * g.xy * dy), g.yy * dy * dy));
    alpha = g.opacity * falloff;
  }

  __host__ __device__ bool counts() const { return alpha >= kLeastAlpha; }

  float dx, dy, falloff, alpha;
};

__host__ __device__ inline float2 pixel_centre(const Scene& scene, u32 tile, u32 in_tile) {
  return {float(tile % scene.tiles_across * kTileSide + in_tile % kTileSide),
          float(tile / scene.tiles_across * kTileSide + in_tile / kTileSide)};
}

// Undoes the blending of one pixel, from the back to the front.
struct Unblending {
  Pixel pixel;
  float behind = 0;  // the colour of the Gaussians that were taken off, times the pull

  __host__ __device__ void take_off(const Gaussian& g, const Cover& at,
                                    float (&gradients)[kGradients]) {
    pixel.transmittance /= 1 - at.alpha;
    float own = 0;
    for (int c = 0; c < 3; ++c) {
      own = fmaf(g.colour[c], pixel.pull[c], own);
      gradients[6 + c] = at.alpha * pixel.transmittance * pixel.pull[c];
    }
    const float by_alpha = (own - behind) * pixel.transmittance;
    behind = fmaf(at.alpha, own - behind, behind);
    const float by_exponent = -at.alpha * by_alpha;
    gradients[0] = by_exponent * fmaf(g.xx, at.dx, g.xy * at.dy);
    gradients[1] = by_exponent * fmaf(g.yy, at.dy, g.xy * at.dx);
    gradients[2] = by_exponent * at.dx * at.dx / 2;
    gradients[3] = by_exponent * at.dx * at.dy;
    gradients[4] = by_exponent * at.dy * at.dy / 2;
    gradients[5] = at.falloff * by_alpha;
  }
};

// An adder that has kNeedsWholeWarp is called by all 32 lanes, with zeros in those not covered.
template <class Adder, class Sum>
__global__ void __launch_bounds__(kTilePixels)
    splat_backward(Scene scene, u32 first_tile, Sum* sums) {
  __shared__ u32 ids[kTilePixels];
  __shared__ Gaussian batch[kTilePixels];
  Adder add{sums};
  const u32 tile = first_tile + blockIdx.x;
  const float2 centre = pixel_centre(scene, tile, threadIdx.x);
  Unblending blend{scene.pixels[tile * kTilePixels + threadIdx.x]};

  const int front = scene.list_starts[tile];
  for (int back = scene.list_starts[tile + 1]; back > front; back -= kTilePixels) {
    const int count = min(kTilePixels, back - front);
    __syncthreads();
    if (threadIdx.x < count) {
      ids[threadIdx.x] = scene.lists[back - 1 - threadIdx.x];
      batch[threadIdx.x] = scene.gaussians[ids[threadIdx.x]];
    }
    __syncthreads();
    for (int i = 0; i < count; ++i) {
      const Cover at(batch[i], centre);
      if constexpr (requires { Adder::kNeedsWholeWarp; }) {
        if (!__any_sync(detail::kAllLanes, at.counts())) continue;
      } else if (!at.counts()) {
        continue;
      }
      float gradients[kGradients] = {};
      if (at.counts()) blend.take_off(batch[i], at, gradients);
      add(ids[i], gradients);
    }
  }
}

}  // namespace contend::bench
