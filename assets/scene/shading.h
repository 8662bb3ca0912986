#pragma once

#include "tracer.h"

namespace halation::scene {

struct Surface {
  Vec position;
  Vec normal;  ///< On the side of the ray.
  Material material;
  int id = 0;
};

/// Lights a model as a game would: a sun, lamps, ambient light, one reflection and haze.
class Shader {
 public:
  Shader(Model model, double time);

  const Tracer& tracer() const { return tracer_; }
  Surface surface(const Ray& ray, const Hit& hit) const;
  /// The light along `ray`. `probe`, a unit vector that differs between a pixel's samples, softens shadows.
  /// Every pixel takes the same ones, so the picture has no noise.
  Vec light(const Ray& ray, Vec probe, bool is_reflection = false) const;

 private:
  Vec direct_light(const Surface& surface, Vec view, Vec probe) const;

  Tracer tracer_;
  std::vector<Light> lamps_;
  double time_;
};

}  // namespace halation::scene
