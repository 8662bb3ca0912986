#include "nodes/blending.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Picture before = node.picture("with");
  return split_view(node, before, node.input, node.value("position"), node.value("divider"));
}

}  // namespace

NodeType split_node() {
  return {"split",
          "A before and after view: another picture on the left of a divider.",
          {
              param::number("position", "0.5", 0, 1,
                            "Where the divider starts, as a share of the width; 0 turns the split off."),
              param::number("divider", "0.005", 0, 1, "Width of the black divider, likewise."),
              param::picture("with", "original", "What the left side shows."),
          },
          lower};
}

}  // namespace halation
