#pragma once

#include <array>
#include <string_view>

#include "image/frame.h"

namespace halation {

/// Converts an 8-bit or 16-bit frame in place from an ICC profile to sRGB. Like viewers, it ignores a profile
/// that is malformed or is for another colour model. A profile that is sRGB in all but name changes no pixel.
void convert_to_srgb(const Frame& frame, std::string_view icc_profile);

/// The sRGB picture of four 8-bit channels of cyan, magenta, yellow and black, with 255 for no ink.
Frame cmyk_to_srgb(const Frame& cmyk, std::string_view icc_profile);

/// The x and y of red, green, blue and white.
using Chromaticities = std::array<double, 8>;

/// Converts a linear f32 RGB frame in place to BT.709 primaries, without clipping.
void convert_to_bt709(const Frame& frame, const Chromaticities& from);

}  // namespace halation
