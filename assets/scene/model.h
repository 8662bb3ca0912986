#pragma once

#include <vector>

#include "vector.h"

namespace halation::scene {

struct Material {
  Vec albedo;
  double roughness = 0.85;
  double metalness = 0;
  Vec emission;
  bool is_water = false;
};

struct Triangle {
  Vec corner;
  Vec edge1;
  Vec edge2;
  Material material;
  int id = 0;
};

struct Light {
  Vec position;
  Vec power;
};

/// One ring of a turned shape.
struct Section {
  double along;  ///< From 0 at the start of the axis to 1 at its end.
  double radius;
};

/// Flat-shaded triangles, seen from both sides, and point lights.
struct Model {
  std::vector<Triangle> triangles;
  std::vector<Light> lights;
  /// What the id pass shows for the shapes added from now on.
  int id = 0;

  void triangle(Vec a, Vec b, Vec c, const Material& material);
  void quad(Vec a, Vec b, Vec c, Vec d, const Material& material);
  /// A box, given the three vectors from its centre to its faces.
  void box(Vec center, Vec a, Vec b, Vec c, const Material& material);
  /// A shape turned about the axis from `from` to `to`.
  void lathe(Vec from, Vec to, const std::vector<Section>& sections, int sides, const Material& material,
             double twist = 0);
  /// A closed, tapering rod.
  void rod(Vec from, Vec to, double from_radius, double to_radius, const Material& material, int sides = 6);
  /// A rough ball whose facets vary a little in shade.
  void lump(Vec center, Vec radii, const Material& material, int seed);
};

}  // namespace halation::scene
