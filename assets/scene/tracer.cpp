#include "tracer.h"

#include <array>

namespace halation::scene {
namespace {

Vec lower(Vec a, Vec b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
Vec higher(Vec a, Vec b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }

/// Infinite for a miss.
double distance_to(const Triangle& triangle, const Ray& ray) {
  const Vec p = cross(ray.direction, triangle.edge2);
  const double scale = 1 / dot(triangle.edge1, p);
  const Vec offset = ray.origin - triangle.corner;
  const Vec q = cross(offset, triangle.edge1);
  const double u = dot(offset, p) * scale;
  const double v = dot(ray.direction, q) * scale;
  const double distance = dot(triangle.edge2, q) * scale;
  return u >= 0 && v >= 0 && u + v <= 1 && distance > 1e-4 ? distance : INFINITY;
}

}  // namespace

Tracer::Tracer(std::vector<Triangle> triangles) : triangles_(std::move(triangles)), nodes_(1) {
  build(0, 0, static_cast<int>(triangles_.size()));
}

void Tracer::build(int index, int first, int count) {
  const auto begin = triangles_.begin() + first;
  const auto center = [](const Triangle& t) { return t.corner + (t.edge1 + t.edge2) * (1.0 / 3); };
  Node node{.first = first, .count = count};
  Node centers;
  for (auto t = begin; t < begin + count; ++t) {
    for (const Vec point : {t->corner, t->corner + t->edge1, t->corner + t->edge2}) {
      node.low = lower(node.low, point);
      node.high = higher(node.high, point);
    }
    centers.low = lower(centers.low, center(*t));
    centers.high = higher(centers.high, center(*t));
  }
  const Vec spread = centers.high - centers.low;
  node.axis = spread.x > std::max(spread.y, spread.z) ? 0 : spread.y > spread.z ? 1 : 2;
  if (count > 4 && spread[node.axis] > 1e-6) {
    const double middle = mix(centers.low, centers.high, 0.5)[node.axis];
    const int before = std::partition(begin, begin + count,
                                      [&](const Triangle& t) { return center(t)[node.axis] < middle; }) -
                       begin;
    node.first = static_cast<int>(nodes_.size());
    node.count = 0;
    nodes_.resize(nodes_.size() + 2);
    build(node.first, first, before);
    build(node.first + 1, first + before, count - before);
  }
  nodes_[index] = node;
}

Hit Tracer::trace(const Ray& ray, double reach, bool for_shadow) const {
  const Vec inverse{1 / ray.direction.x, 1 / ray.direction.y, 1 / ray.direction.z};
  Hit hit{nullptr, reach};
  std::array<int, 96> stack;  // Each level halves a side, and build() stops at a millionth of a unit.
  stack[0] = 0;
  for (int waiting = 1; waiting > 0;) {
    const Node& node = nodes_[stack[--waiting]];
    const Vec to_low = (node.low - ray.origin) * inverse;
    const Vec to_high = (node.high - ray.origin) * inverse;
    const Vec enter = lower(to_low, to_high);
    const Vec leave = higher(to_low, to_high);
    if (std::max(std::max(enter.x, enter.y), std::max(enter.z, 0.0)) >
        std::min(std::min(leave.x, leave.y), std::min(leave.z, hit.distance)))
      continue;
    if (node.count == 0) {
      const int nearer = ray.direction[node.axis] < 0 ? 1 : 0;
      stack[waiting++] = node.first + 1 - nearer;
      stack[waiting++] = node.first + nearer;
    }
    for (int i = node.first; i < node.first + node.count; ++i) {
      const double distance = distance_to(triangles_[i], ray);
      if (distance >= hit.distance || (for_shadow && length(triangles_[i].material.emission) > 0)) continue;
      hit = {&triangles_[i], distance};
      if (for_shadow) return hit;
    }
  }
  return hit;
}

}  // namespace halation::scene
