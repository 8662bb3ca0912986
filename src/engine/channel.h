#pragma once

#include "engine/graph.h"

namespace halation {

/// A value together with the grid that it lies on.
struct Channel {
  Value value;
  Size size;
  /// How filters store it, and their results. Fixed point is for blurs of values from 0 to 1.
  Precision precision = Precision::floats;

  Channel with(Value other) const { return {other, size, precision}; }
};

/// A plane that holds the channel in its precision.
PlaneId plane_of(Graph& graph, const Channel& channel);

/// The channel in fixed point, if that loses nothing: if it is a blend of values that the graph knows to be
/// coarse. A `draft` also takes one that a mask dims, where rounding is large beside what is left.
Channel compacted(Graph& graph, const Channel& channel, bool draft = false);

/// The value of a blurred channel, for per-pixel work.
Value expanded(Graph& graph, const Channel& channel);

}  // namespace halation
