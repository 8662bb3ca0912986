#include "nodes/node.h"
#include "nodes/objects.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  Color color;
  Value marked;
  if (const std::optional<Picture> buffer = node.optional_picture("buffer")) {
    color = buffer->rgb;
    marked = (brightest(color) > 0) * buffer->alpha;
  } else {
    const Value id = node.picture("ids").rgb.r;
    color = color_of_id(node, id);
    marked = id > 0;
  }
  if (const std::optional<Picture> own = node.optional_picture("object_depth")) {
    marked = marked * is_in_sight(own->rgb.r, node.picture("depth").rgb.r);
  }
  const Value share = marked * node.value("strength");
  return node.input.with(node.word("mode") == "add" ? node.input.rgb + color * share
                                                    : mix(node.input.rgb, color, share));
}

}  // namespace

NodeType highlight_node() {
  return {"highlight",
          "Adds a colour to each marked object, or replaces its pixels.",
          {
              param::choice("mode", "add replace", "How the colour is applied."),
              param::number("strength", "0.5", 0, 1, "How much of it."),
              id_parameter(),
              colors_parameter(),
              param::picture("buffer", "highlight",
                             "The objects drawn in their colours on black; used in place of ids when given."),
              object_depth_parameter(),
              param::picture("depth", "depth", "The scene's depth, needed with object_depth."),
          },
          lower};
}

}  // namespace halation
