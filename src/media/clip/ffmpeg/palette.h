#pragma once

#include <span>
#include <vector>

#include "image/frame.h"

namespace halation::av {

/// Reduces a clip's frames to 256 colours each. A frame with no more than that keeps them exactly. Others get
/// a fitted palette, which is kept for as long as it fits, so that still parts of the picture do not shimmer.
class Palette {
 public:
  /// `frame` is 8-bit RGBA. `table` gets 0xAARRGGBB entries; pixels under half opacity become transparent.
  void quantize(const Frame& frame, Frame::Plane indices, std::span<std::uint32_t, 256> table);

 private:
  void refit(const Frame& frame);
  int nearest(int red, int green, int blue);

  std::vector<std::array<int, 3>> colors_;
  /// The nearest colour for each cell of a 64 x 64 x 64 grid; -1 until it is asked for.
  std::vector<std::int16_t> nearest_;
  double error_ = 0;  ///< The mean squared error when the palette was fitted.
};

}  // namespace halation::av
