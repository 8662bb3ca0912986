#include "nodes/node.h"
#include "nodes/objects.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Value marked = node.picture("ids").rgb.r > 0;
  const Color& rgb = node.input.rgb;
  const Color faded = mix(rgb, luma(rgb), node.value("amount"));
  return node.input.with(select(marked, rgb, faded * node.value("brightness")));
}

}  // namespace

NodeType desaturate_background_node() {
  return {"desaturate_background",
          "Takes the colour out of everything that is not a marked object.",
          {
              param::number("amount", "1", 0, 1, "How much colour goes."),
              param::number("brightness", "1", 0, 4, "Multiplies the background."),
              id_parameter(),
          },
          lower};
}

}  // namespace halation
