#pragma once

#include <cstdint>

#include "vector.h"

namespace halation::scene {

/// From 0 to 1, unrelated between neighbours.
inline double hash(std::int64_t x, std::int64_t y) {
  std::uint64_t bits = std::uint64_t(x) * 0x9e3779b97f4a7c15 + std::uint64_t(y) * 0xd1b54a32d192ed03 + 1;
  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 29) * 0x94d049bb133111eb;
  return double(bits >> 40) / (1 << 24);
}

/// Smooth hills from 0 to 1, about a unit wide.
inline double noise(double x, double y) {
  const auto column = static_cast<std::int64_t>(std::floor(x));
  const auto row = static_cast<std::int64_t>(std::floor(y));
  const double across = ramp(0, 1, x - column);
  const auto along = [&](std::int64_t at) {
    return hash(column, at) * (1 - across) + hash(column + 1, at) * across;
  };
  const double near = along(row);
  return near + (along(row + 1) - near) * ramp(0, 1, y - row);
}

/// Noise with finer copies laid over it, each turned so that no grid shows.
inline double fractal(double x, double y, int octaves) {
  double sum = 0.5;
  double weight = 0.5;
  for (int i = 0; i < octaves; ++i, weight /= 2) {
    sum += weight * (noise(x, y) - 0.5);
    const double turned = 1.6 * x + 1.2 * y + 7;
    y = 1.6 * y - 1.2 * x + 3;
    x = turned;
  }
  return sum;
}

/// The same numbers with every standard library.
class Dice {
 public:
  explicit Dice(int seed) : seed_(seed) {}
  double operator()(double low, double high) { return low + (high - low) * hash(seed_, rolls_++); }
  Vec within(Vec reach) { return Vec{(*this)(-1, 1), (*this)(-1, 1), (*this)(-1, 1)} * reach; }

 private:
  int seed_;
  int rolls_ = 0;
};

}  // namespace halation::scene
