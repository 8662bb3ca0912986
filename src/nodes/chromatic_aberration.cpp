#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const std::string mode = node.word("mode");
  const double amount = node.number("amount");
  const double degrees = node.number("angle");
  const auto displaced = [&](double by) {
    const Value x = node.graph.x();
    const Value y = node.graph.y();
    const Value zoom = by * 2 / node.size.width;
    const Value dx = mode == "radial" ? (x - node.size.width / 2.0) * zoom : cos_degrees(degrees) * by;
    const Value dy = mode == "radial" ? (y - node.size.height / 2.0) * zoom : sin_degrees(degrees) * by;
    const Picture moved = sampled(node.graph, node.input, x + dx, y + dy, node.size);
    // Where the copy is transparent it has no colour to bring.
    return moved.alpha.is_constant() ? moved.rgb : mix(node.input.rgb, moved.rgb, moved.alpha);
  };
  const Color before = displaced(-amount);
  const Color after = displaced(amount);
  return node.input.with(mode == "yellow_red" ? saturate(Color((before.r + after.r) * 0.8, after.g, 0))
                                              : Color(before.r, node.input.rgb.g, after.b));
}

}  // namespace

NodeType chromatic_aberration_node() {
  return {"chromatic_aberration",
          "Pulls the colour channels apart.",
          {
              param::choice("mode", "sideways radial yellow_red",
                            "sideways: red and blue shift opposite ways. radial: they scale about the "
                            "centre. yellow_red: a yellow copy beside a red one, with no blue."),
              param::length("amount", "4", 4096, "The shift; for radial, at the left and right edges."),
              param::angle("angle", "0", "Direction of the shift, in degrees (not radial)."),
          },
          lower};
}

}  // namespace halation
