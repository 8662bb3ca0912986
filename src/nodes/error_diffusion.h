#pragma once

#include "engine/picture.h"
#include "nodes/palette.h"

namespace halation {

/// Floyd-Steinberg dithering to `palette`, or without one to `levels` in each channel. The palette must
/// outlive the plan. `strength` scales the error passed on.
Color diffused(Graph& graph, const Picture& picture, int levels, const Palette* palette, double strength);

}  // namespace halation
