#pragma once

#include "nodes/node.h"

// What the nodes that work on marked objects share.

namespace halation {

Parameter id_parameter();
Parameter colors_parameter();
Parameter object_depth_parameter();

/// The colour of object `id` from the `colors` setting, which starts over when it runs out.
Color color_of_id(NodeContext& node, Value id);

/// 1 unless the scene lies clearly in front of the object.
Value is_in_sight(Value object_depth, Value scene_depth);

}  // namespace halation
