#pragma once

#include <cstdint>

#include "kernels/call.h"

namespace halation {

enum class Sampling : std::uint8_t { nearest, bilinear, bilinear_repeat };

/// Reads a plane at the positions in[0] (x) and in[1] (y), in pixels with centres at half-integers. The
/// context is the PlaneView of a whole plane whose rows repeat their last pixel once. Any position is safe,
/// NaN too.
Kernel sample_kernel(Sampling sampling);

/// Reads a table at the indices in[0], rounded down and clamped. The context is a PlaneView of one row.
Kernel lookup_kernel();

}  // namespace halation
