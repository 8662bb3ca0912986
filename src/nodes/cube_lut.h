#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/table.h"

namespace halation {

/// A .cube file, in Adobe's or DaVinci Resolve's dialect.
struct CubeLut {
  static constexpr int max_curve_points = 65536;
  static constexpr int max_cube_points = 129;

  struct Grid {
    int points = 0;  ///< Along each axis.
    std::array<double, 3> low = {0, 0, 0};
    std::array<double, 3> high = {1, 1, 1};
    /// Red, green, blue and one unused float for each point. In a cube, red changes fastest.
    Table entries{std::vector<float>()};
  };

  /// Throws UsageError, naming `origin` and the line.
  CubeLut(std::string_view text, const std::string& origin);

  std::optional<Grid> curves;  ///< Applied first.
  std::optional<Grid> cube;
};

}  // namespace halation
