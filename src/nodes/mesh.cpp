#include "nodes/mesh.h"

#include <algorithm>

namespace halation {

Parameter cell_parameter() { return param::length("cell", "96", 4096, "Side of the mesh's cells."); }

Mesh::Mesh(NodeContext& node)
    : graph_(node.graph),
      size_(node.size),
      cell_(std::max(node.number("cell"), 2.0)),
      vertices_{static_cast<int>(size_.width / cell_) + 2, static_cast<int>(size_.height / cell_) + 2},
      across_(fract(graph_.x() / cell_)),
      down_(fract(graph_.y() / cell_)),
      is_lower_(across_ + down_ > 1) {}

Mesh::Triple Mesh::corners(Value at_vertices) const {
  const auto corner = [&](int i, int j) {
    const Value x = floor(graph_.x() / cell_) + (i + 0.5);
    const Value y = floor(graph_.y() / cell_) + (j + 0.5);
    return sampled(graph_, {vertices_, at_vertices}, x, y, size_, Sampling::nearest).rgb.r;
  };
  const Value first = corner(0, 0);
  return {select(is_lower_, corner(1, 1), first), corner(1, 0), corner(0, 1)};
}

Mesh::Triple Mesh::corner_offsets(int axis) const {
  return {is_lower_ * cell_, axis == 0 ? cell_ : 0, axis == 1 ? cell_ : 0};
}

Mesh::Triple Mesh::weights() const {
  return {abs(1 - across_ - down_), select(is_lower_, 1 - down_, across_),
          select(is_lower_, 1 - across_, down_)};
}

Value Mesh::interpolate(const Triple& values, const Triple& weights) {
  return values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2];
}

}  // namespace halation
