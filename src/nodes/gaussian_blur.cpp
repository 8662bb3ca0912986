#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) { return gaussian_blurred(node.graph, node.input, node.number("sigma")); }

}  // namespace

NodeType gaussian_blur_node() {
  return {"gaussian_blur",
          "A Gaussian blur, at a cost that does not grow with its size.",
          {
              param::length("sigma", "4", 2048, "Standard deviation."),
          },
          lower};
}

}  // namespace halation
