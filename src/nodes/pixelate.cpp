#include <algorithm>
#include <cmath>

#include "nodes/blocks.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const double side = node.is_set("lines") ? node.size.height / node.number("lines") : node.number("size");
  const int block =
      std::clamp(static_cast<int>(std::lround(side)), 1, std::max(node.size.width, node.size.height));
  const Picture small = averaged_in_blocks(node.graph, node.input, block);
  return node.flag("keep_size") ? enlarged_to_blocks(node.graph, small, node.size, block) : small;
}

}  // namespace

NodeType pixelate_node() {
  return {
      "pixelate",
      "Averages equal squares of whole pixels.",
      {
          param::length("size", "8", 4096, "Side of a square."),
          param::number("lines", "", 1, 32768,
                        "About this many squares from top to bottom, in place of size."),
          param::flag("keep_size", true,
                      "false gives one pixel for each square, to work on and enlarge with resize's blocks."),
      },
      lower};
}

}  // namespace halation
