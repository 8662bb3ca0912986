#pragma once

#include "engine/channel.h"

namespace halation {

/// Convolves the columns of a narrow channel with an odd number of weights. Rows of a vector or two would
/// spend their time between taps, so many rows are laid end to end and filtered as one.
Channel filter_tall(Graph& graph, const Channel& channel, const std::vector<float>& weights);

}  // namespace halation
