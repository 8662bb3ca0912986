#pragma once

#include <vector>

#include "engine/resample.h"

namespace halation {

/// A weight on the pixel at a whole offset.
struct Tap {
  int dy = 0;
  int dx = 0;
  float weight = 0;

  bool operator==(const Tap&) const = default;
};

/// A weight on a bilinear sample at any offset.
struct Probe {
  float dx = 0;
  float dy = 0;
  float weight = 0;
};

/// The taps that the probes amount to, each offset once, in order.
std::vector<Tap> taps_of(const std::vector<Probe>& probes);

/// The exact weighted sum over `taps`, which are in order, at each pixel of a grid of `size` whose corner
/// lies on the channel's. Mirror symmetry is found and used.
Channel convolve(Graph& graph, const Channel& channel, std::vector<Tap> taps, Size size);

}  // namespace halation
