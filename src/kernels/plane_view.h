#pragma once

#include <cstddef>
#include <cstdint>

#include "image/format.h"

namespace halation {

/// Kernels work on whole blocks of this many floats, so every float buffer has room to round its length up.
constexpr int block_floats = 128;
constexpr int round_up(int count, int step = block_floats) { return (count + step - 1) / step * step; }

/// How a plane holds its samples. Fixed point is 16 bits with a sign, so a vector holds twice as many.
enum class Precision : std::uint8_t { floats, fixed };
/// What stands for 1 in fixed point: 96 steps to an 8-bit level, and a third to spare for a filter's
/// overshoot.
constexpr float fixed_white = 255 * 96;
constexpr int sample_bytes(Precision precision) { return precision == Precision::fixed ? 2 : 4; }

/// One channel: all its rows, or a ring that holds the latest few. A row in fixed point has two samples in
/// the room of each float.
struct PlaneView {
  float* data = nullptr;
  std::ptrdiff_t stride = 0;  ///< In floats.
  int rows = 1;               ///< How many are held.
  Size size;
  Precision precision = Precision::floats;

  /// Rows outside the plane clamp to its edge.
  float* row(int y) const {
    const int clamped = y < 0 ? 0 : y >= size.height ? size.height - 1 : y;
    return data + (clamped < rows ? clamped : clamped % rows) * stride;
  }

  /// Fills `reach` samples to either side of a row with its first and its last, rounded up to 16 bytes.
  void repeat_edges(int y, int reach) const;
  /// Asks for a row ahead of its use.
  void prefetch(int y) const;
};

}  // namespace halation
