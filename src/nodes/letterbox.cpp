#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Value aspect = node.value("aspect");
  const auto covered = [](Value position, int length, Value visible) {
    const Value bar = round(max(length - visible, 0) / 2);
    return (position < bar) + (position > length - bar);
  };
  const Value bars = max(covered(node.graph.x(), node.size.width, aspect * node.size.height),
                         covered(node.graph.y(), node.size.height, node.size.width / aspect));
  return {node.size, select(bars, node.color("color"), node.input.rgb), select(bars, 1, node.input.alpha)};
}

}  // namespace

NodeType letterbox_node() {
  return {"letterbox",
          "Covers all but a window of another aspect with bars.",
          {
              param::number("aspect", "2.39", 0.1, 10, "Width over height of what stays visible."),
              param::color("color", "0,0,0", "Colour of the bars."),
          },
          lower};
}

}  // namespace halation
