#pragma once

#include <array>

#include "kernels/plane_view.h"

namespace halation {

/// A tap d pixels away weighs 2^(-hardness d^2).
struct BeamShape {
  float pixel_hardness = 3;
  float scan_hardness = 8;
  float bloom = 0.15F;
};

/// How far draw_beam() reads to either side.
constexpr int beam_reach = 2;

/// The light of a tube's scanlines at the positions (xs[i], ys[i]) of three whole planes of one size: Timothy
/// Lottes' filter, three sharp rows and five of bloom.
void draw_beam(const BeamShape& shape, const std::array<PlaneView, 3>& planes, const float* xs,
               const float* ys, const std::array<float*, 3>& out, int count);

}  // namespace halation
