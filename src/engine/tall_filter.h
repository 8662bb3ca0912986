#pragma once

#include "engine/channel.h"

namespace halation {

/// Convolves the columns of a channel with many weights, an odd number. Rows of a vector or two would spend
/// their time between taps, so those are laid end to end and filtered as one.
Channel filter_tall(Graph& graph, const Channel& channel, const std::vector<float>& weights);

}  // namespace halation
