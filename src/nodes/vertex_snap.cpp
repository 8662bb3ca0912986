#include "nodes/mesh.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Mesh mesh(node);
  const Value pixel = node.size.height / node.value("lines");
  const Value travelled = node.graph.time() * node.value("speed");
  // A regular mesh would snap in whole rows and columns, so each vertex has its own place and pace.
  const auto moved = [&](Value position, int axis) {
    const auto chance = [&](int which) {
      return hash(node.graph.x(), hash(node.graph.y(), hash(which, node.key)));
    };
    const Value exact = chance(axis) + (chance(axis + 2) * 2 - 1) * travelled;
    return position - mesh.interpolate(mesh.corners((round(exact) - exact) * pixel), mesh.weights());
  };
  const Value x = moved(node.graph.x(), 0);
  return sampled(node.graph, node.input, x, moved(node.graph.y(), 1), node.size);
}

}  // namespace

NodeType vertex_snap_node() {
  return {"vertex_snap",
          "The screen-space counterpart of vertex snapping: warps the frame through a triangle mesh whose "
          "vertices snap to a coarse pixel grid.",
          {
              cell_parameter(),
              param::number("lines", "240", 1, 32768, "Height of the virtual pixel grid."),
              param::number("speed", "3", 0, 1000,
                            "Virtual pixels a second that the vertices wander, which makes them pop."),
          },
          lower};
}

}  // namespace halation
