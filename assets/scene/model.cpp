#include "model.h"

#include "noise.h"

namespace halation::scene {

void Model::triangle(Vec a, Vec b, Vec c, const Material& material) {
  if (length(cross(b - a, c - a)) > 1e-9) triangles.push_back({a, b - a, c - a, material, id});
}

void Model::quad(Vec a, Vec b, Vec c, Vec d, const Material& material) {
  triangle(a, b, c, material);
  triangle(a, c, d, material);
}

void Model::box(Vec center, Vec a, Vec b, Vec c, const Material& material) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const Vec face : {center + a, center - a})
      quad(face + b + c, face + b - c, face - b - c, face - b + c, material);
    std::swap(a, b);
    std::swap(b, c);
  }
}

void Model::lathe(Vec from, Vec to, const std::vector<Section>& sections, int sides, const Material& material,
                  double twist) {
  const Vec axis = unit(to - from);
  const Vec u = unit(cross(axis, std::abs(axis.z) < 0.9 ? Vec{0, 0, 1} : up));
  const Vec v = cross(axis, u);
  const auto point = [&](Section section, int side) {
    const Vec spoke = around(twist + turn * (side % sides) / sides) * section.radius;
    return mix(from, to, section.along) + u * spoke.x + v * spoke.z;
  };
  for (std::size_t i = 1; i < sections.size(); ++i) {
    for (int side = 0; side < sides; ++side) {
      quad(point(sections[i - 1], side), point(sections[i - 1], side + 1), point(sections[i], side + 1),
           point(sections[i], side), material);
    }
  }
}

void Model::rod(Vec from, Vec to, double from_radius, double to_radius, const Material& material, int sides) {
  lathe(from, to, {{0, 0}, {0, from_radius}, {1, to_radius}, {1, 0}}, sides, material);
}

void Model::lump(Vec center, Vec radii, const Material& material, int seed) {
  constexpr int rings = 4;
  constexpr int sides = 7;
  const auto point = [&](int ring, int side) {
    side = ring % rings == 0 ? 0 : side % sides;
    const Vec tilt = around(turn / 2 * ring / rings);
    const Vec direction = around(seed + turn * (side + 0.5 * ring) / sides) * tilt.z + up * tilt.x;
    return center + direction * radii * (0.8 + 0.35 * hash(seed, ring * sides + side));
  };
  for (int ring = 0; ring < rings; ++ring) {
    for (int side = 0; side < sides; ++side) {
      Material facet = material;
      facet.albedo = material.albedo * (0.85 + 0.3 * hash(seed + 1, ring * sides + side));
      quad(point(ring, side + 1), point(ring, side), point(ring + 1, side), point(ring + 1, side + 1), facet);
    }
  }
}

}  // namespace halation::scene
