#pragma once

#include "nodes/node.h"

// Ways to combine pictures of one size.

namespace halation {

/// A cross-fade. Colour is weighted by alpha, so what is transparent in either adds no tint.
Picture mixed(const Picture& from, const Picture& to, Value share);
/// Adds light, which shows over transparent parts too.
Picture with_light(const Picture& picture, const Color& light);
/// `left` up to `position`, a black divider, then `right`; both measures are shares of the width.
Picture split_view(const Canvas& canvas, const Picture& left, const Picture& right, Value position,
                   Value divider);

Parameter opacity_parameter();
Parameter mask_parameter();
/// The product of the two settings above.
Value layer_strength(NodeContext& node);

Parameter blend_mode_parameter();
Parameter cutoff_parameter();
/// `layer` over the node's input, by all four settings above.
Picture blend_layer(NodeContext& node, const Picture& layer);

}  // namespace halation
