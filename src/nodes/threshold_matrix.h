#pragma once

#include <string>

#include "engine/table.h"

namespace halation {

/// The square matrix of an ordered dither, row by row, in steps of the output from -0.5 to 0.5. `name` is
/// psx, blue_noise, or bayer followed by the side.
const Table& threshold_matrix(const std::string& name);

}  // namespace halation
