#pragma once

#include <array>
#include <cstdint>

#include "image/format.h"

/// Kernels that measure how two pictures differ, one tile at a time. Each metric fills a map with a value a
/// pixel, which pool() sums in an order that no SIMD target changes.
namespace halation::metrics {

constexpr Size tile_size{256, 64};
/// How far SSIM and FLIP read beyond a pixel.
constexpr int margin = 10;
constexpr int ssim_radius = 5;

/// One channel of a tile with its margin. The rows lie end to end, so a kernel can run over them as one line;
/// what it leaves outside the tile is never pooled.
class Patch {
 public:
  static constexpr int padding = 16;
  static constexpr int stride = tile_size.width + 2 * padding;

  /// `y` runs from -margin, and each row has `padding` values before its first pixel.
  float* row(int y) { return &values_[(y + margin + 1) * stride + padding]; }
  const float* row(int y) const { return &values_[(y + margin + 1) * stride + padding]; }

 private:
  alignas(64) std::array<float, (tile_size.height + 2 * margin + 2) * stride> values_;
};

/// Three colour channels and alpha.
using Channels = std::array<Patch, 4>;
using Scratch = std::array<Patch, 17>;

/// Splits `count` pixels of `channels` interleaved samples into floats, times `gain` and over `divisor`.
/// `count` is at most Patch::stride, and up to 15 values past it may be written.
void widen(const std::uint8_t* samples, SampleType type, int channels, int count, float gain, float divisor,
           const std::array<float*, 4>& planes);

/// Maps each pixel's largest difference in any channel, and the weighted sum of its squared differences.
/// A channel of weight zero is skipped. NaN equals NaN, and is very far from every number.
void map_differences(const Channels& a, const Channels& b, const std::array<float, 4>& weights, int rows,
                     Patch& largest, Patch& squared);

/// Maps 1 - SSIM, averaged over the first `channels`, for values from 0 to 1: Wang and others' index (2004)
/// with its 11 by 11 Gaussian window.
void map_ssim_loss(const Channels& a, const Channels& b, int channels, int rows, Scratch& scratch,
                   Patch& loss);

/// Maps the FLIP error (Andersson and others, 2020) of sRGB values from 0 to 1, at 67 pixels a degree.
/// Translucent pictures take the worse of their errors over black and over white.
void map_flip(const Channels& a, const Channels& b, bool translucent, int rows, Scratch& scratch,
              Patch& error);

struct Pooled {
  double sum = 0;
  float largest = 0;
  std::int64_t above = 0;  ///< How many values exceed the threshold.
};

/// Pools the values of `map`, none negative, where `counted` is not zero.
Pooled pool(const Patch& map, const Patch& counted, int rows, float threshold = 0);

}  // namespace halation::metrics
