#pragma once

#include <array>
#include <vector>

#include "engine/stencil.h"

namespace halation {

/// A wide kernel of many faint probes, at a cost that hardly grows with its reach. It is split into three:
///
/// - the near field, exact, at full resolution;
/// - the far field, in rings at half, a quarter, ... of the resolution;
/// - corrections that are sharp along one axis and coarse along the other. They restore what the rings blur
///   away from long horizontal and vertical lines, which screenshots are full of and where that error would
///   add up.
class WideKernel {
 public:
  /// The weights sum to 1. Leaving out the corrections halves the cost, and can put thin lines off by 2%.
  WideKernel(std::vector<Probe> probes, bool corrected);

  Channel apply(Graph& graph, const Channel& channel) const;

 private:
  /// The weights along a row and down a column.
  using Separable = std::array<std::vector<float>, 2>;

  Channel apply_from(Graph& graph, const Channel& channel, int halvings) const;
  Channel apply_rings(Graph& graph, const Channel& channel, std::size_t level) const;
  Channel apply_corrections(Graph& graph, const Channel& channel, Axis coarse_axis, int halvings) const;

  /// A kernel too large to design at full resolution is designed, and applied, this many halvings down.
  int base_halvings_ = 0;
  std::vector<std::vector<Tap>> rings_;                ///< The near field first.
  std::array<std::vector<Separable>, 2> corrections_;  ///< By their coarse axis.
  int correction_halvings_ = 0;
};

}  // namespace halation
