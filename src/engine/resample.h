#pragma once

#include "engine/axis_map.h"
#include "engine/channel.h"

namespace halation {

/// Filters along each row, and down each column. A constant is returned as it is, so weights should sum to 1.
Channel filter_across(Graph& graph, const Channel& channel, const AxisMap& map);
Channel filter_down(Graph& graph, const Channel& channel, const AxisMap& map);
/// Both, in the cheaper order.
Channel resample(Graph& graph, const Channel& channel, const AxisMap& across, const AxisMap& down);

}  // namespace halation
