#include <algorithm>

#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const double half_width = node.size.width / 2.0;
  const double half_height = node.size.height / 2.0;
  const double corner = half_width * half_width + half_height * half_height;
  const Value x = node.graph.x() - half_width;
  const Value y = node.graph.y() - half_height;
  const Value amount = node.value("amount");
  const bool fill = node.flag("fill");
  // The rim that reaches furthest out is the corner for a bulge, and the nearest edge for a pinch.
  const double edge = std::min(half_width, half_height) * std::min(half_width, half_height) / corner;
  const Value zoom = fill ? 1 / (1 + max(amount, amount * edge)) : 1;
  const Value bend = amount * zoom / corner;
  const Value scale = (square(x) * bend + zoom) + square(y) * bend;
  const Picture bent =
      sampled(node.graph, node.input, x * scale + half_width, y * scale + half_height, node.size);
  if (fill) return bent;
  return bent.with(bent.rgb * saturate(min(half_width - abs(x * scale), half_height - abs(y * scale)) + 0.5));
}

}  // namespace

NodeType lens_distortion_node() {
  return {"lens_distortion",
          "Barrel or pincushion distortion.",
          {
              param::number("amount", "0.12", -0.33, 2, "Positive bulges the centre; negative pinches it."),
              param::flag("fill", true,
                          "Zoom so that the picture covers the frame; otherwise what is uncovered is black."),
          },
          lower};
}

}  // namespace halation
