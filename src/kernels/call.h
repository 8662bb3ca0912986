#pragma once

#include <array>
#include <cstddef>

#include "image/format.h"

namespace halation {

/// Kernels work on whole blocks of this many floats, so every float buffer has room to round its length up.
constexpr int block_floats = 64;
constexpr int round_up(int count, int step = block_floats) { return (count + step - 1) / step * step; }

/// One channel in floats: all its rows, or a ring that holds the latest few.
struct PlaneView {
  float* data = nullptr;
  std::ptrdiff_t stride = 0;  ///< In floats.
  int rows = 1;               ///< How many are held.
  Size size;

  /// Rows outside the plane clamp to its edge.
  float* row(int y) const {
    return data + (y < 0 ? 0 : y >= size.height ? size.height - 1 : y) % rows * stride;
  }
};

/// The arguments of one instruction of a per-pixel program, over a run of pixels in one row.
struct Call {
  void* out = nullptr;
  std::array<const void*, 4> in{};
  int count = 0;
  /// Pixels from the run's start to the row's end. Frames have no slack, so kernels touch none beyond.
  int remaining = 0;
  /// What the kernel's own header says: a table, a plane or a layout.
  const void* context = nullptr;
};

using Kernel = void (*)(const Call&);

}  // namespace halation
