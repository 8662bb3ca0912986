#pragma once

#include <algorithm>
#include <cmath>

#include "preset/renderer.h"
#include "support/frames.h"

// For tests that hold the engine against plain double-precision definitions.
namespace halation::test {

inline const PixelFormat floats = PixelFormat::rgb(SampleType::f32);
inline const PixelFormat floats_with_alpha = PixelFormat::rgb(SampleType::f32, true);
inline const PixelFormat grey_floats = PixelFormat::grey(SampleType::f32);

/// `source` through one filter, in floats.
inline Frame through(const std::string& filter, const Frame& source, const Passes& passes = {},
                     Moment moment = {}) {
  return Renderer(Look({.filters = {filter}}))
      .render(source, source.format.alpha ? floats_with_alpha : floats, passes, moment);
}

inline Frame flat(Size size, Rgba color, const PixelFormat& format = floats) {
  return painted(size, format, [&](int, int) { return color; });
}

inline Rgba grey(double value) { return {value, value, value, 1}; }

inline Frame grey_pass(Size size, const std::function<double(int x, int y)>& value) {
  return painted(size, grey_floats, [&](int x, int y) { return grey(value(x, y)); });
}

/// The opaque frame whose channel c at (x, y) is `value(x, y, c)`.
inline Frame defined(Size size, const std::function<double(int x, int y, int c)>& value) {
  return painted(size, floats, [&](int x, int y) {
    return Rgba{value(x, y, 0), value(x, y, 1), value(x, y, 2), 1};
  });
}

/// `source` with `change` applied to each channel.
inline Frame mapped(const Frame& source, const std::function<double(double value, int c)>& change) {
  return defined(source.size, [&](int x, int y, int c) { return change(pixel(source, x, y)[c], c); });
}

inline double mix(double a, double b, double share) { return a + (b - a) * share; }
inline double unit(double value) { return std::clamp(value, 0.0, 1.0); }
inline double linear(double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); }
inline double display(double v) { return v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055; }
inline double luma_of(const Rgba& p) { return 0.2126 * p[0] + 0.7152 * p[1] + 0.0722 * p[2]; }

/// A bilinear sample at a position in pixels, with centres at half-integers.
inline double bilinear(const Frame& frame, double x, double y, int c, bool repeats = false) {
  const double left = std::floor(x - 0.5);
  const double top = std::floor(y - 0.5);
  const auto at = [&](double i, double j) {
    const auto wrapped = [&](double v, int size) {
      return int(repeats ? v - size * std::floor(v / size) : v);
    };
    return pixel(frame, wrapped(i, frame.size.width), wrapped(j, frame.size.height))[c];
  };
  return mix(mix(at(left, top), at(left + 1, top), x - 0.5 - left),
             mix(at(left, top + 1), at(left + 1, top + 1), x - 0.5 - left), y - 0.5 - top);
}

/// What blurs find hardest: thin lines, a block, lone points and a bright border pixel, different in each
/// channel.
inline Frame line_art(Size size) {
  return defined(size, [&](int x, int y, int c) {
    const bool lit[] = {
        y == size.height / 3 || x == size.width / 4 || (x > size.width / 2 && y > size.height / 2),
        x == 0 || y == size.height - 1 || (x * 7 + y * 13) % 97 == 0, std::abs(x - 2 * y) < 2};
    return lit[c] ? 1.0 : 0.0;
  });
}

inline double mean(const Frame& frame, int c = 0) {
  double sum = 0;
  for (int y = 0; y < frame.size.height; ++y) {
    for (int x = 0; x < frame.size.width; ++x) sum += pixel(frame, x, y)[c];
  }
  return sum / double(frame.size.pixels());
}

}  // namespace halation::test
