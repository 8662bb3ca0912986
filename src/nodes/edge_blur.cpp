#include "nodes/blending.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const double sigma = node.number("sigma");
  const Value start = node.value("start");
  // The square of the distance rises gently at first, which hides where the blur begins.
  const Value squared = square(node.u() - 0.5) * 2 + square(node.v() - 0.5) * 2;
  const Value scale = 1 / (1 - square(start));
  const Picture softest = gaussian_blurred(node.graph, node.input, sigma);
  const Picture softer = gaussian_blurred(node.graph, node.input, sigma / 2);
  return graded_blur(node.input, softer, softest, (squared - square(start)) * scale);
}

}  // namespace

NodeType edge_blur_node() {
  return {"edge_blur",
          "Blurs more and more toward the borders, like a cheap lens.",
          {
              param::length("sigma", "6", 512, "The blur in the corners."),
              param::number("start", "0.35", 0, 0.99,
                            "Where it begins, from 0 at the centre to 1 in the corners."),
          },
          lower};
}

}  // namespace halation
