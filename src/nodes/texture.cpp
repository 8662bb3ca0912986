#include "nodes/blending.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const NamedPicture texture = {node.require("with").picture, true};
  const auto coordinate = [&](Value position, int axis) {
    const Value shift = node.vector("offset")[axis] + node.vector("scroll")[axis] * node.graph.time();
    return position * node.vector("tiles")[axis] + fract(shift);
  };
  const Value u = coordinate(node.u(), 0);
  return blend_layer(node, node.sample(texture, u, coordinate(node.v(), 1)));
}

}  // namespace

NodeType texture_node() {
  return {"texture",
          "Lays a tiled, scrolling texture over the input: the screen-space counterpart of animated UVs.",
          {
              param::picture("with", "texture", "The texture, which repeats."),
              param::pair("tiles", "1,1", "Repeats across and down the frame."),
              param::pair("offset", "0,0", "Shift, in tiles."),
              param::pair("scroll", "0,0", "Tiles a second."),
              blend_mode_parameter(),
              opacity_parameter(),
              cutoff_parameter(),
              mask_parameter(),
          },
          lower};
}

}  // namespace halation
