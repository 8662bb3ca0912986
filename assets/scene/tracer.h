#pragma once

#include <vector>

#include "model.h"

namespace halation::scene {

struct Ray {
  Vec origin;
  Vec direction;  ///< Of length one.
};

struct Hit {
  const Triangle* triangle = nullptr;  ///< Null for a miss.
  double distance = 0;
};

/// Finds what rays meet, through a tree of boxes.
class Tracer {
 public:
  explicit Tracer(std::vector<Triangle> triangles);

  Hit nearest(const Ray& ray) const { return trace(ray, INFINITY, false); }
  /// Whether anything that does not glow lies within `reach`. Lamps have their lights inside them.
  bool blocked(const Ray& ray, double reach) const { return trace(ray, reach, true).triangle != nullptr; }

 private:
  struct Node {
    Vec low{INFINITY, INFINITY, INFINITY};
    Vec high = low * -1;
    int first = 0;  ///< The first triangle of a leaf, or the first of two children.
    int count = 0;  ///< Zero except in a leaf.
    int axis = 0;   ///< Along which the children are ordered.
  };

  void build(int index, int first, int count);
  Hit trace(const Ray& ray, double reach, bool for_shadow) const;

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

}  // namespace halation::scene
