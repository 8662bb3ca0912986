#include <algorithm>
#include <cmath>

#include "nodes/blending.h"
#include "nodes/node.h"
#include "nodes/objects.h"

namespace halation {
namespace {

constexpr double nothing_there = 1e9;

Picture lower(NodeContext& node) {
  Graph& graph = node.graph;
  const Value scene = node.picture("depth").rgb.r;
  const std::optional<Picture> ids = node.optional_picture("ids");
  const std::optional<Picture> own = node.optional_picture("object_depth");
  Value depth = min(own ? own->rgb.r : scene, nothing_there);
  if (ids) depth = select(ids->rgb.r > 0, depth, nothing_there);

  // A line is as thick as the distance between the taps on either side.
  const int width = std::max(1, static_cast<int>(std::lround(node.number("width"))));
  const int offsets[] = {-(width / 2), 0, width - width / 2};
  const auto around = [&](Value value, int i, int j) {
    return graph.read(graph.store(value, node.size), offsets[i], offsets[j]);
  };
  // The logarithm makes a jump count by its share of the distance.
  const Value level = log2(max(depth, 1e-6));
  Value across = 0;
  Value down = 0;
  Value nearest = depth;
  Value id = ids ? ids->rgb.r : 0;
  for (int j = 0; j < 3; ++j) {
    const double weight = j == 1 ? 0.5 : 0.25;
    across = (around(level, 2, j) - around(level, 0, j)) * weight + across;
    down = (around(level, j, 2) - around(level, j, 0)) * weight + down;
    for (int i = 0; i < 3 && (ids || own); ++i) {
      if (ids) id = select(around(depth, i, j) < nearest, around(ids->rgb.r, i, j), id);
      nearest = min(around(depth, i, j), nearest);
    }
  }
  const Value threshold = log2(1 + node.value("threshold"));
  const Value line = smoothstep(threshold, threshold * 1.5, sqrt(square(across) + square(down)));
  const Value shown = line * node.value("opacity") * (ids || own ? is_in_sight(nearest, scene) : 1);
  return mixed(node.input, {node.size, ids ? color_of_id(node, id) : node.color("color")}, shown);
}

}  // namespace

NodeType outline_node() {
  return {"outline",
          "Draws lines where depth jumps: around marked objects in their colours, or without ids over the "
          "whole scene.",
          {
              param::length("width", "3", 64, "Thickness of the lines."),
              param::number("threshold", "0.15", 0.001, 10,
                            "The jump that draws a line, as a share of the distance."),
              param::number("opacity", "1", 0, 1, "Strength of the lines."),
              param::color("color", "0,0,0", "Their colour without an id pass."),
              param::picture("depth", "depth", "The scene's depth."),
              id_parameter(),
              colors_parameter(),
              object_depth_parameter(),
          },
          lower};
}

}  // namespace halation
