#pragma once

#include <cstddef>

#include "image/format.h"

namespace halation {

/// Kernels work on whole blocks of this many floats, so every float buffer has room to round its length up.
constexpr int block_floats = 128;
constexpr int round_up(int count, int step = block_floats) { return (count + step - 1) / step * step; }

/// One channel in floats: all its rows, or a ring that holds the latest few.
struct PlaneView {
  float* data = nullptr;
  std::ptrdiff_t stride = 0;  ///< In floats.
  int rows = 1;               ///< How many are held.
  Size size;

  /// Rows outside the plane clamp to its edge.
  float* row(int y) const {
    const int clamped = y < 0 ? 0 : y >= size.height ? size.height - 1 : y;
    return data + (clamped < rows ? clamped : clamped % rows) * stride;
  }
};

}  // namespace halation
