#pragma once

#include <array>
#include <functional>

#include "image/frame.h"

namespace halation::test {

/// Red, green, blue and alpha, with white at 1.
using Rgba = std::array<double, 4>;

/// A grey or RGB frame whose pixels are `paint(x, y)`. Grey takes the red.
Frame painted(Size size, const PixelFormat& format, const std::function<Rgba(int x, int y)>& paint);
/// A frame of seeded, evenly spread samples.
Frame random_frame(Size size, const PixelFormat& format, unsigned seed);
/// A pixel of a grey or RGB frame. Positions outside it clamp to the edge.
Rgba pixel(const Frame& frame, int x, int y);
/// The largest difference between two grey or RGB frames of one size, in 8-bit levels.
double worst_difference(const Frame& a, const Frame& b);

}  // namespace halation::test
