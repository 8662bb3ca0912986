#pragma once

#include "engine/graph.h"

// Noise in 0..1, from integer hashes. A `key` is any number that picks the pattern.

namespace halation {

/// Independent values in square cells of this many pixels. Cells smaller than a pixel average out, as they
/// would in a larger picture scaled down.
Value white_noise(Graph& graph, Value cell, Value key);

/// Smooth noise with features one unit across.
Value value_noise(Value x, Value y, Value key);

/// Octaves of value noise, each half as large and half as strong as the last.
Value cloud_noise(Value x, Value y, Value key, int octaves);

}  // namespace halation
