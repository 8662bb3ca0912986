#pragma once

#include <string_view>

#include "image/frame.h"

namespace halation {

/// The orientation, 1 to 8, in an EXIF block with or without its "Exif" prefix. It is 1 if the block has none
/// or is malformed, as it often is in pictures that are otherwise sound.
int exif_orientation(std::string_view exif);

/// A grey or RGB frame, turned and mirrored as it is meant to be seen.
Frame upright(const Frame& frame, int orientation);

}  // namespace halation
