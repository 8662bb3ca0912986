#include "nodes/blocks.h"
#include "nodes/node.h"

namespace halation {
namespace {

Size wanted_size(NodeContext& node) {
  if (node.is_set("like")) return node.require("like").picture.size;
  const double aspect = double(node.size.width) / node.size.height;
  if (node.is_set("width")) {
    const int width = node.integer("width");
    return node.checked_size("width", width, node.is_set("height") ? node.integer("height") : width / aspect);
  }
  if (node.is_set("height"))
    return node.checked_size("height", node.integer("height") * aspect, node.integer("height"));
  const double scale = node.number("scale");
  return node.checked_size("scale", node.size.width * scale, node.size.height * scale);
}

Picture lower(NodeContext& node) {
  const Size size = wanted_size(node);
  const std::string filter = node.word("filter");
  if (filter == "blocks") return enlarged_to_blocks(node.graph, node.input, size);
  using Filter = AxisMap::Filter;
  return resized(node.graph, node.input, size,
                 filter == "bicubic"    ? Filter::bicubic
                 : filter == "bilinear" ? Filter::bilinear
                 : filter == "area"     ? Filter::area
                                        : Filter::nearest);
}

}  // namespace

NodeType resize_node() {
  return {"resize",
          "Changes the size.",
          {
              param::integer("width", "", 1, 32768,
                             "In pixels. With only one side given, the other keeps the aspect."),
              param::integer("height", "", 1, 32768, "In pixels."),
              param::number("scale", "1", 0.0001, 1000, "Multiplies the size, when no side is given."),
              param::picture("like", "", "Take the size of this picture."),
              param::choice("filter", "bicubic bilinear area nearest blocks",
                            "blocks enlarges to equal squares of whole pixels, cropping what is left over."),
          },
          lower};
}

}  // namespace halation
