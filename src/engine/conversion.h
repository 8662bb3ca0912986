#pragma once

#include "engine/picture.h"

// The first and last stage of every plan: between a frame's samples and a Picture.

namespace halation {

/// The numbers in the frame at index `source` as red, green, blue and alpha, with no change of curve or
/// gamut. Floats may be NaN or infinite.
Picture unpack_data(Graph& graph, int source, Size size, const PixelFormat& format);

/// That frame as a display shows it: BT.709, SDR and finite. Linear floats keep their values above white.
Picture unpack_color(Graph& graph, int source, Size size, const PixelFormat& format);

/// Replaces NaN with 0, and infinity with `largest` of its sign.
Value finite(Value value, double largest);

/// Makes `picture` the graph's target. Without alpha in `format`, it is shown over black.
void pack_color(Graph& graph, const Picture& picture, const PixelFormat& format);

/// Makes the target a copy of the frame at index `source`, sample for sample.
void pack_copy(Graph& graph, int source, Size size, const PixelFormat& format);

}  // namespace halation
