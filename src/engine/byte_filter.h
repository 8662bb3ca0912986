#pragma once

#include "engine/picture.h"

namespace halation {

/// If `color` is nothing but a symmetric blur of an 8-bit RGB source, makes that the graph's 8-bit RGB target
/// without going through floats, and returns true. The result is within a tenth of a level of the exact one
/// before rounding.
bool pack_blurred_bytes(Graph& graph, const Color& color, Size size);

}  // namespace halation
