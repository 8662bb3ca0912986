#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Color soft = gaussian_blurred(node.graph, node.input, node.number("sigma")).rgb;
  return node.input.with(mix(node.input.rgb, soft, -node.value("amount")));
}

}  // namespace

NodeType sharpen_node() {
  return {"sharpen",
          "Unsharp masking: adds the difference from a blurred copy.",
          {
              param::number("amount", "0.6", 0, 10, "How much of the difference is added."),
              param::length("sigma", "1.2", 256, "The size of the detail."),
          },
          lower};
}

}  // namespace halation
