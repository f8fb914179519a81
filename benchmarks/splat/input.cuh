// The input of the `splat` family: random Gaussians, sorted into tiles, and the forward pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "splat/backward.cuh"
#include "support/record_sums.cuh"

namespace contend::bench::splat_family {

// The image has this many tiles for 400,000 Gaussians. For other numbers, its height is in
// proportion.
constexpr int kTilesAcross = 1920 / kTileSide;
constexpr int kTilesDown = 1088 / kTileSide;
constexpr i64 kUsualGaussians = 400'000;

// An ellipse at any angle. Its two standard deviations are half to one and a half times `spread`.
inline Gaussian random_gaussian(i64 i, float spread, int tiles_down) {
  constexpr u64 kSeed = 11;
  u64 draws = 16 * i;
  const auto draw = [&](float low, float high) {
    return random_between(kSeed, draws++, low, high);
  };
  const float along = std::pow(spread * draw(0.5, 1.5), -2);
  const float across = std::pow(spread * draw(0.5, 1.5), -2);
  const float angle = draw(0, 3.14159F);
  const float cos = std::cos(angle);
  const float sin = std::sin(angle);
  return {.x = draw(0, kTilesAcross * kTileSide),
          .y = draw(0, tiles_down * kTileSide),
          .xx = along * cos * cos + across * sin * sin,
          .xy = (along - across) * cos * sin,
          .yy = along * sin * sin + across * cos * cos,
          .opacity = draw(0.05, 0.5),
          .colour = {draw(0, 1), draw(0, 1), draw(0, 1)}};
}

// For each tile, the Gaussians whose bounding box meets it.
inline std::vector<std::vector<u32>> sort_into_tiles(const std::vector<Gaussian>& gaussians,
                                                     int tiles_down) {
  std::vector<std::vector<u32>> lists(kTilesAcross * tiles_down);
  for (u32 id = 0; id < gaussians.size(); ++id) {
    const Gaussian& g = gaussians[id];
    const float reach = 2 * std::log(g.opacity / Cover::kLeastAlpha) / (g.xx * g.yy - g.xy * g.xy);
    const float dx = std::sqrt(reach * g.yy);
    const float dy = std::sqrt(reach * g.xx);
    const auto tile = [](float at, int tiles) {
      return std::clamp(int(at / kTileSide), 0, tiles - 1);
    };
    for (int y = tile(g.y - dy, tiles_down); y <= tile(g.y + dy, tiles_down); ++y) {
      for (int x = tile(g.x - dx, kTilesAcross); x <= tile(g.x + dx, kTilesAcross); ++x)
        lists[y * kTilesAcross + x].push_back(id);
    }
  }
  return lists;
}

struct Splat : RecordSums<Splat, kGradients> {
  static_assert(kGranule == kTilePixels);

  explicit Splat(const Axes& axes) {
    const i64 n = axes.number("n");
    const int tiles_down = ceil_div(n * kTilesDown, kUsualGaussians);
    std::vector<Gaussian> all(n);
    const float spread = axes.is("size", "large") ? 4.45F : 1.53F;
    for (i64 i = 0; i < n; ++i) all[i] = random_gaussian(i, spread, tiles_down);
    std::vector<u32> ids;
    std::vector<u32> starts{0};
    for (const std::vector<u32>& list : sort_into_tiles(all, tiles_down)) {
      ids.insert(ids.end(), list.begin(), list.end());
      starts.push_back(ids.size());
    }
    gaussians = DeviceArray<Gaussian>(all);
    lists = DeviceArray<u32>(ids);
    list_starts = DeviceArray<u32>(starts);
    threads = kTilesAcross * tiles_down * i64{kTilePixels};
    pixels = DeviceArray<Pixel>(threads);
    items = run_forward();
    expect_sums(n);
  }

  // Fills in the pixels. Returns how many pairs of a pixel and a Gaussian count.
  i64 run_forward() const {
    return sum_over(threads, [scene = scene(), to = pixels.data()] __device__(i64 i) {
      constexpr u64 kSeed = 12;
      const u32 tile = i / kTilePixels;
      Pixel pixel{.transmittance = 1, .pull = {}};
      for (int c = 0; c < 3; ++c) pixel.pull[c] = random_between(kSeed, 3 * i + c, -1, 1);
      int updates = 0;
      for (u32 next = scene.list_starts[tile]; next < scene.list_starts[tile + 1]; ++next) {
        const Cover at(scene.gaussians[scene.lists[next]],
                       pixel_centre(scene, tile, i % kTilePixels));
        if (!at.counts()) continue;
        pixel.transmittance *= 1 - at.alpha;
        ++updates;
      }
      to[i] = pixel;
      return updates;
    });
  }

  Scene scene() const {
    return {gaussians.data(), lists.data(), list_starts.data(), pixels.data(), kTilesAcross};
  }

  template <class Adder, class Sum>
  void queue(Sum* to, i64 first, i64 end) const {
    launch(splat_backward<Adder, Sum>, {(end - first) / kTilePixels, kTilePixels}, scene(),
           u32(first / kTilePixels), to);
  }

  DeviceArray<Gaussian> gaussians;
  DeviceArray<u32> lists, list_starts;
  DeviceArray<Pixel> pixels;
  i64 threads = 0;
};

}  // namespace contend::bench::splat_family
