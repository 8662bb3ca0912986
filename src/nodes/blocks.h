#pragma once

#include "engine/picture.h"

namespace halation {

/// One pixel for each square of `side` pixels, counted from the top left.
Picture averaged_in_blocks(Graph& graph, const Picture& picture, int side);

/// Each pixel as a square of `side` pixels, cropped to `size`. A side of 0 is the least that covers the size.
Picture enlarged_to_blocks(Graph& graph, const Picture& picture, Size size, int side = 0);

}  // namespace halation
