#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/measure.h"

namespace halation {

/// Every limit that is set must hold, and a figure at its limit passes. With none, no pixel may differ.
struct Tolerance {
  std::optional<double> max_difference;
  std::optional<double> max_pixels;
  std::optional<double> max_percent;
  std::optional<double> min_psnr;
  std::optional<double> min_ssim;
  std::optional<double> max_flip;
  /// No limit itself: see MeasureOptions::threshold.
  std::optional<double> threshold;

  /// A sentence for each limit that is broken. `figures` has SSIM and FLIP if they are limited.
  std::vector<std::string> breaches(const Figures& figures) const;
  bool operator==(const Tolerance&) const = default;
};

/// One member of Tolerance, as a suite's key and, with dashes, as a flag.
struct ToleranceKey {
  std::string_view name;
  std::optional<double> Tolerance::*member;
  double max;  ///< The least is zero.
  std::string_view placeholder;
  std::string_view help;
};

inline constexpr std::array<ToleranceKey, 7> tolerance_keys = {{
    {"max_difference", &Tolerance::max_difference, 1e9, "LEVELS",
     "Allow each channel to be off by this many levels out of 255."},
    {"max_pixels", &Tolerance::max_pixels, 1e9, "N", "Allow this many pixels to differ."},
    {"max_percent", &Tolerance::max_percent, 100, "PERCENT", "Allow this percentage of pixels to differ."},
    {"min_psnr", &Tolerance::min_psnr, 1000, "DB", "Require this peak signal-to-noise ratio."},
    {"min_ssim", &Tolerance::min_ssim, 1, "INDEX", "Require this structural similarity, up to 1."},
    {"max_flip", &Tolerance::max_flip, 1, "ERROR", "Allow this mean perceived error (FLIP), from 0 to 1."},
    {"threshold", &Tolerance::threshold, 1e9, "LEVELS",
     "Count a pixel as differing only past this many levels. Default: 0."},
}};

}  // namespace halation
