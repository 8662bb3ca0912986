#include "nodes/mesh.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Mesh mesh(node);
  const Picture depth = node.picture("depth");
  const Value at_vertices = sampled(node.graph, {depth.size, depth.rgb.r, 1, true},
                                    mesh.vertex(node.graph.x()), mesh.vertex(node.graph.y()), mesh.vertices())
                                .rgb.r;
  const Mesh::Triple z = mesh.corners(max(at_vertices, 1e-6));
  const Mesh::Triple linear = mesh.weights();
  // The texel that affine mapping shows here is the one that perspective put at weights proportional to b z.
  const Value total = mesh.interpolate(z, linear);
  // A triangle across a silhouette is no surface, and would tear.
  const Value spread = max(max(z[0], z[1]), z[2]) / min(min(z[0], z[1]), z[2]);
  const Value strength = saturate(3 - spread) * node.value("strength");
  Mesh::Triple change;
  for (int k = 0; k < 3; ++k) change[k] = (linear[k] * z[k] / total - linear[k]) * strength;
  const Value x = node.graph.x() + mesh.interpolate(mesh.corner_offsets(0), change);
  return sampled(node.graph, node.input, x, node.graph.y() + mesh.interpolate(mesh.corner_offsets(1), change),
                 node.size);
}

}  // namespace

NodeType affine_warp_node() {
  return {"affine_warp",
          "The screen-space counterpart of affine texture mapping: within a triangle mesh, displaces by the "
          "difference between screen-linear and perspective-correct interpolation.",
          {
              param::picture("depth", "depth", "Distance from the camera."),
              cell_parameter(),
              param::number("strength", "1", 0, 8, "Multiplies the displacement."),
          },
          lower};
}

}  // namespace halation
