#pragma once

#include <cstdint>
#include <optional>

#include "image/frame.h"

namespace halation {

struct MeasureOptions {
  /// A pixel differs when a channel is off by more than this many levels.
  double threshold = 0;
  bool ssim = false;
  bool flip = false;
  /// From Ignored::counted().
  std::optional<Frame> counted;
};

/// How two pictures differ. Levels are 255ths of white at any bit depth. No thread count or SIMD target
/// changes a bit of it.
struct Figures {
  std::int64_t pixels = 0;  ///< Those compared, so without the ignored.
  std::int64_t differing = 0;
  double max_difference = 0;
  /// The first pixel in reading order with that difference.
  int worst_x = 0;
  int worst_y = 0;
  double mean_squared_error = 0;  ///< With white at 1.
  std::optional<double> ssim;
  std::optional<double> flip;  ///< The mean.

  double percent() const { return 100.0 * double(differing) / double(pixels); }
  /// In decibels; infinite for equal pictures.
  double psnr() const;
  bool operator==(const Figures&) const = default;
};

/// Measures frames of one size and any formats. Stored samples are compared as they are where both frames
/// give them the same meaning (two YUV frames of one format, two linear frames), and otherwise as displayed.
Figures measure(const Frame& actual, const Frame& expected, const MeasureOptions& options = {});

/// A float grey frame of each pixel's FLIP error if `options` asks for FLIP, or else its difference in
/// levels.
Frame error_map(const Frame& actual, const Frame& expected, const MeasureOptions& options);

}  // namespace halation
