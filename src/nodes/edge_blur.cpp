#include "engine/pyramid.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  Graph& graph = node.graph;
  const double sigma = node.number("sigma");
  if (sigma == 0) return node.input;
  // From 0 where the blur begins to 2 in the corners. The square of the distance rises gently at first, which
  // hides that beginning.
  const Value start = square(node.value("start"));
  const auto strength = [&](Value x, Value y) {
    const Value scale = 4 / (1 - start);
    return square(x / node.size.width - 0.5) * scale +
           (square(y / node.size.height - 0.5) - start / 2) * scale;
  };
  // Half the blur at strength 1 and all of it at 2, blended at half the resolution where that does not show.
  const auto outer = [&](const Channel& channel, Value level, double softer, double softest) {
    const Value inner = expanded(graph, gaussian_blurred(graph, channel, softer));
    return mix(inner, expanded(graph, gaussian_blurred(graph, channel, softest)), saturate(level - 1));
  };
  const Value here = strength(graph.x(), graph.y());
  return blurred(graph, node.input, [&](const Channel& sharp) -> Channel {
    if (sigma / 2 < least_sigma_to_halve)
      return {mix(sharp.value, outer(sharp, here, sigma / 2, sigma), saturate(here)), node.size};
    const Channel half = halved(graph, sharp);
    const Value there = strength(graph.x() * 2 - 2, graph.y() * 2 - 2);
    const Value soft = outer(half, there, sigma_when_halved(sigma / 2), sigma_when_halved(sigma));
    return {mix(sharp.value, expanded(graph, doubled(graph, half.with(soft), node.size)), saturate(here)),
            node.size};
  });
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
