#pragma once

#include "engine/picture.h"

namespace halation {

/// If the opaque `color` is nothing but a symmetric blur of source 0, which has as many 8-bit channels as the
/// target, makes that the target without going through floats and returns true. Before rounding, the result
/// is within a tenth of a level of the exact one.
bool pack_blurred_bytes(Graph& graph, const Color& color, Size size, int channels);

}  // namespace halation
