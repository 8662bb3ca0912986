#pragma once

#include <array>
#include <vector>

#include "engine/stencil.h"

namespace halation {

/// A wide kernel of many faint probes, at a cost that hardly grows with its reach. It is split into three:
///
/// - the near field, exact, at full resolution;
/// - the far field, in rings at half, a quarter, ... of the resolution;
/// - two corrections, sharp along one axis and coarse along the other. They restore what the rings blur away
/// from
///   long horizontal and vertical lines, which screenshots are full of and where that error would add up.
class WideKernel {
 public:
  /// The weights sum to 1.
  explicit WideKernel(std::vector<Probe> probes);

  Value apply(Graph& graph, const Channel& channel) const;

 private:
  Value apply_from(Graph& graph, const Channel& channel, int halvings) const;
  Value apply_rings(Graph& graph, const Channel& channel, std::size_t level) const;
  Value apply_correction(Graph& graph, const Channel& channel, int axis, int halvings) const;

  /// A kernel too large to design at full resolution is designed, and applied, this many halvings down.
  int base_halvings_ = 0;
  std::vector<std::vector<Tap>> rings_;  ///< The near field first.
  std::array<std::vector<Tap>, 2> corrections_;
  int correction_halvings_ = 0;
};

}  // namespace halation
