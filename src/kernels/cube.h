#pragma once

#include <array>

namespace halation {

/// A 3D colour table. Red changes fastest, and each entry is four floats: red, green, blue and one unused.
struct ColorCube {
  const float* entries = nullptr;
  int points = 0;  ///< Along each axis.
  /// A channel times its scale plus its offset is its position among the points.
  std::array<float, 3> scale{};
  std::array<float, 3> offset{};
};

/// Tetrahedral interpolation, clamped to the cube. It reads and writes up to a block past `count`.
void look_up_cube(const ColorCube& cube, const std::array<const float*, 3>& in,
                  const std::array<float*, 3>& out, int count);

}  // namespace halation
