#include "nodes/objects.h"

#include "nodes/palette.h"

namespace halation {

Parameter id_parameter() {
  return param::picture("ids", "id", "Each object's number, with 0 for the background.");
}

Parameter colors_parameter() {
  return param::file("colors", "objects", "A palette with the colours of objects 1, 2, ...");
}

Parameter object_depth_parameter() {
  return param::picture(
      "object_depth", "object_depth",
      "The objects' own depth, walls ignored. When given, what the scene hides is left out.");
}

Color color_of_id(NodeContext& node, Value id) {
  const Palette& palette = node.palette("colors");
  // The half keeps rounding from landing on the colour before.
  return palette.at(node.graph, mod(id - 0.5, static_cast<double>(palette.colors.size())));
}

Value is_in_sight(Value object_depth, Value scene_depth) {
  // Two renders of one surface differ by their rounding.
  constexpr double tolerance = 1.02;
  return object_depth <= scene_depth * tolerance;
}

}  // namespace halation
