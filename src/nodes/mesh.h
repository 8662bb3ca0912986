#pragma once

#include <array>

#include "nodes/node.h"

namespace halation {

Parameter cell_parameter();

/// Square cells over the frame, each cut into two triangles, with a vertex on the top-left corner.
class Mesh {
 public:
  /// One value for each corner of the triangle that a pixel lies in.
  using Triple = std::array<Value, 3>;

  explicit Mesh(NodeContext& node);

  /// The grid that has one pixel for each vertex.
  Size vertices() const { return vertices_; }
  /// Where a pixel of that grid lies in the frame, along one axis.
  Value vertex(Value position) const { return floor(position) * cell_; }

  /// A value on the grid of vertices, at the corners.
  Triple corners(Value at_vertices) const;
  /// The corners' distances from their cell's first, in pixels along axis 0 or 1.
  Triple corner_offsets(int axis) const;
  /// Barycentric weights.
  Triple weights() const;
  static Value interpolate(const Triple& values, const Triple& weights);

 private:
  Graph& graph_;
  Size size_;
  double cell_;
  Size vertices_;
  Value across_;  ///< Progress through the cell.
  Value down_;
  Value is_lower_;
};

}  // namespace halation
