#include "nodes/node.h"
#include "nodes/palette.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  if (node.is_set("palette"))
    return node.input.with(node.palette("palette").nearest(node.graph, node.input.rgb));
  const int steps = (node.is_set("levels") ? node.integer("levels") : 1 << node.integer("bits")) - 1;
  return node.input.with(each([&](Value v) { return round(saturate(v) * steps) / steps; }, node.input.rgb));
}

}  // namespace

NodeType quantize_node() {
  return {"quantize",
          "Rounds to fewer levels, or to the nearest colour of a palette.",
          {
              param::integer("bits", "3", 1, 16, "Bits for each channel."),
              param::integer("levels", "", 2, 65536, "Levels for each channel, in place of bits."),
              palette_parameter(),
          },
          lower};
}

}  // namespace halation
