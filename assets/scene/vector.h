#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace halation::scene {

inline constexpr double turn = 2 * std::numbers::pi;

/// A place (x right, y up, z away from the camera), a direction or a linear colour.
struct Vec {
  double x = 0;
  double y = 0;
  double z = 0;

  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  Vec operator+(Vec v) const { return {x + v.x, y + v.y, z + v.z}; }
  Vec operator-(Vec v) const { return {x - v.x, y - v.y, z - v.z}; }
  Vec operator*(Vec v) const { return {x * v.x, y * v.y, z * v.z}; }
  Vec operator*(double s) const { return {x * s, y * s, z * s}; }
  Vec& operator+=(Vec v) { return *this = *this + v; }
};

inline constexpr Vec up{0, 1, 0};

inline double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec cross(Vec a, Vec b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(Vec v) { return std::sqrt(dot(v, v)); }
inline Vec unit(Vec v) { return v * (1 / length(v)); }
inline Vec mix(Vec a, Vec b, double t) { return a + (b - a) * t; }
/// The level unit vector `angle` radians from x towards z.
inline Vec around(double angle) { return {std::cos(angle), 0, std::sin(angle)}; }

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
inline double ramp(double from, double to, double value) {
  const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

/// The linear colour of an sRGB 0xRRGGBB, near enough for choosing colours by eye.
inline Vec color(unsigned hex) {
  const auto channel = [&](int shift) { return std::pow((hex >> shift & 255) / 255.0, 2.2); };
  return {channel(16), channel(8), channel(0)};
}

}  // namespace halation::scene
