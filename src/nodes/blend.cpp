#include "nodes/blending.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) { return blend_layer(node, node.picture("with")); }

}  // namespace

NodeType blend_node() {
  return {"blend",
          "Lays another picture over the input.",
          {
              param::picture("with", "original", "The layer on top."),
              blend_mode_parameter(),
              opacity_parameter(),
              cutoff_parameter(),
              mask_parameter(),
          },
          lower};
}

}  // namespace halation
