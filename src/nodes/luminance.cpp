#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) { return node.input.with(dot(node.input.rgb, node.color("weights"))); }

}  // namespace

NodeType luminance_node() {
  return {"luminance",
          "Turns the picture grey.",
          {
              param::color("weights", "0.2126,0.7152,0.0722", "The share of red, green and blue."),
          },
          lower};
}

}  // namespace halation
