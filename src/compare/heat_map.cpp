#include "compare/heat_map.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "preset/renderer.h"

namespace halation {
namespace {

using Colour = std::array<std::uint8_t, 3>;

/// The report's legend shows the same stops.
Colour ramp(float heat) {
  static constexpr std::array<Colour, 5> stops = {
      {{130, 50, 220}, {215, 40, 150}, {250, 70, 50}, {255, 170, 20}, {255, 250, 190}}};
  const float position = std::clamp(heat, 0.0F, 1.0F) * (stops.size() - 1);
  const std::size_t below = std::min(std::size_t(position), stops.size() - 2);
  Colour colour{};
  for (int i = 0; i < 3; ++i) colour[i] = std::lerp(stops[below][i], stops[below + 1][i], position - below);
  return colour;
}

Colour shade(float error, std::uint8_t dim, const MeasureOptions& options) {
  const Colour plain = {dim, dim, dim};
  if (!options.flip) return error > float(options.threshold) ? ramp(std::log2(error) / 8) : plain;
  // FLIP spreads a change into faint tails, which fade in so as not to look like a change of their own.
  Colour colour = ramp(error);
  for (int i = 0; i < 3; ++i) colour[i] = std::lerp(dim, colour[i], std::min(error * 50, 1.0F));
  return colour;
}

}  // namespace

Frame heat_map(const Evidence& evidence) {
  const MeasureOptions& options = evidence.options;
  const Frame errors = error_map(*evidence.actual, *evidence.expected, options);
  const Frame backdrop = convert(*evidence.expected, PixelFormat::rgb());
  Frame map = Frame::allocate(errors.size, PixelFormat::rgb());
  tbb::parallel_for(0, map.size.height, [&](int y) {
    for (int x = 0; x < map.size.width; ++x) {
      const std::uint8_t* behind = backdrop.row(y) + 3 * x;
      const std::uint8_t dim = (behind[0] + 2 * behind[1] + behind[2]) / 16;
      Colour colour = shade(errors.row<float>(y)[x], dim, options);
      if (options.counted && options.counted->row(y)[x] == 0) {
        const int stripe = (x + y) % 16 < 8 ? 40 : 20;
        colour = {dim, std::uint8_t(dim + stripe), std::uint8_t(dim + 2 * stripe)};
      }
      std::ranges::copy(colour, map.row(y) + 3 * x);
    }
  });
  return map;
}

}  // namespace halation
