// A small photon tracer. Sunlight falls on a floor through a glass ball and past a mirror ball, and
// each photon's key is the pixel of the floor where it lands. The glass focuses a bright caustic.
#pragma once

#include "common/index.cuh"

namespace contend::bench {

constexpr int kImageSide = 1024;

struct Point {
  float x, y, z;

  __device__ Point operator+(Point o) const { return {x + o.x, y + o.y, z + o.z}; }
  __device__ Point operator*(float k) const { return {x * k, y * k, z * k}; }
  __device__ Point operator-(Point o) const { return *this + o * -1; }
  __device__ float dot(Point o) const { return x * o.x + y * o.y + z * o.z; }
};

struct Ball {
  Point centre;
  float radius;

  // How far along the unit `direction` the surface is, or infinity.
  __device__ float distance(Point from, Point direction) const {
    constexpr float kSelfHit = 1e-4F;
    const Point to_centre = centre - from;
    const float along = to_centre.dot(direction);
    const float square = along * along - to_centre.dot(to_centre) + radius * radius;
    if (square < 0) return INFINITY;
    const float half = sqrtf(square);
    return along - half > kSelfHit   ? along - half
           : along + half > kSelfHit ? along + half
                                     : INFINITY;
  }
};

// Snell's law, or a reflection where that has no solution or the surface is a mirror.
__device__ inline Point bend(Point direction, Point outward, bool is_glass) {
  constexpr float kGlassIndex = 1.5F;
  const bool entering = direction.dot(outward) < 0;
  const Point normal = entering ? outward : outward * -1;
  const float ratio = entering ? 1 / kGlassIndex : kGlassIndex;
  const float cosine = -direction.dot(normal);
  const float square = 1 - ratio * ratio * (1 - cosine * cosine);
  if (!is_glass || square < 0) return direction + normal * (2 * cosine);
  return direction * ratio + normal * (ratio * cosine - sqrtf(square));
}

// The floor is the unit square at z = 0, and tiles the plane. Never inlined, so that every kernel
// rounds alike and gets the same pixel.
static __device__ __noinline__ u32 photon_pixel(u32 photon) {
  constexpr u64 kSeed = 3;
  constexpr int kMostBounces = 6;
  const Ball glass{{0.4F, 0.45F, 0.35F}, 0.25F};
  const Ball mirror{{0.8F, 0.75F, 0.12F}, 0.12F};
  const u64 bits = random_bits(kSeed, photon);
  Point from{(bits & 0xFFFFFF) * 0x1p-24F, (bits >> 40) * 0x1p-24F, 1};
  Point direction{0, 0, -1};
  for (int bounce = 0; bounce < kMostBounces; ++bounce) {
    const float to_glass = glass.distance(from, direction);
    const float nearest = fminf(to_glass, mirror.distance(from, direction));
    if (nearest == INFINITY) break;
    const Ball ball = nearest == to_glass ? glass : mirror;
    from = from + direction * nearest;
    direction = bend(direction, (from - ball.centre) * (1 / ball.radius), nearest == to_glass);
  }
  // A photon that leaves upwards comes back from a mirror ceiling at z = 1.
  const float drop = direction.z < 0 ? from.z : 2 - from.z;
  const Point hit = from + direction * (drop / fmaxf(fabsf(direction.z), 1e-3F));
  const auto pixel = [](float at) { return __float2int_rd(at * kImageSide) & (kImageSide - 1); };
  return pixel(hit.y) * kImageSide + pixel(hit.x);
}

}  // namespace contend::bench
