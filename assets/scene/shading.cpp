#include "shading.h"

#include "noise.h"
#include "sky.h"

namespace halation::scene {
namespace {

Vec rippled_normal(Vec place, double time) {
  const auto height = [&](double x, double z) {
    return noise(0.55 * x + 0.1 * time, 1.7 * z + 0.5 * time) +
           0.3 * noise(1.9 * x + 9, 5.3 * z - 0.9 * time);
  };
  constexpr double step = 0.02;
  // Calmer in the distance, where ripples are finer than a pixel.
  const double strength = 0.022 / (1 + 0.045 * place.z) / step;
  const double here = height(place.x, place.z);
  return unit({(here - height(place.x + step, place.z)) * strength, 1,
               (here - height(place.x, place.z + step)) * strength});
}

Vec ambient_light(Vec normal) {
  static const Vec above = color(0x8088d8), below = color(0x584070), sunward = color(0xd08068);
  return mix(below, above, 0.5 + 0.5 * normal.y) * 0.85 +
         sunward * (0.55 * ramp(-0.5, 1, dot(normal, unit({-1, 0.2, 0.4}))));
}

Vec reflectance(const Material& material) {
  return mix({0.04, 0.04, 0.04}, material.albedo, material.metalness);
}

}  // namespace

Shader::Shader(Model model, double time)
    : tracer_(std::move(model.triangles)), lamps_(std::move(model.lights)), time_(time) {}

Surface Shader::surface(const Ray& ray, const Hit& hit) const {
  const Triangle& triangle = *hit.triangle;
  const Vec position = ray.origin + ray.direction * hit.distance;
  Vec normal = unit(cross(triangle.edge1, triangle.edge2));
  if (dot(normal, ray.direction) > 0) normal = normal * -1;
  if (triangle.material.is_water) normal = rippled_normal(position, time_);
  return {position, normal, triangle.material, triangle.id};
}

Vec Shader::direct_light(const Surface& surface, Vec view, Vec probe) const {
  const Material& material = surface.material;
  const double shininess = 2 / std::pow(material.roughness, 3);
  Vec sum;
  const auto add = [&](Vec direction, double reach, Vec power) {
    // Fading out what is too faint to see saves most of the shadow rays.
    const double facing = dot(surface.normal, direction);
    const double visible = ramp(0.01, 0.05, facing * length(power));
    if (visible == 0 || tracer_.blocked({surface.position, direction}, reach)) return;
    const double gloss =
        std::pow(std::max(0.0, dot(surface.normal, unit(direction + view))), shininess) * (shininess + 8) / 8;
    sum += (material.albedo * (1 - material.metalness) + reflectance(material) * gloss) * power *
           (facing * visible);
  };
  add(unit(to_sun + Vec{-0.25, 0.14, 0} + probe * 0.02), INFINITY, Vec{3.4, 1.45, 0.6});
  for (const Light& lamp : lamps_) {
    const Vec offset = lamp.position + probe * 0.05 - surface.position;
    add(unit(offset), length(offset), lamp.power * (1 / (0.3 + dot(offset, offset))));
  }
  return sum;
}

Vec Shader::light(const Ray& ray, Vec probe, bool is_reflection) const {
  const Hit hit = tracer_.nearest(ray);
  if (hit.triangle == nullptr) return sky(ray.direction, time_).light;
  const Surface point = surface(ray, hit);
  const Material& material = point.material;
  const double facing = std::abs(dot(point.normal, ray.direction));

  Vec seen = material.emission * (0.1 + 0.9 * std::pow(facing, 3));
  const bool occluded = !is_reflection && !material.is_water &&
                        tracer_.blocked({point.position, unit(point.normal * 1.05 + probe)}, 1.5);
  seen += material.albedo * ambient_light(point.normal) * (occluded ? 0.45 : 1);
  if (!material.is_water) seen += direct_light(point, ray.direction * -1, probe);
  if (material.roughness < 0.4 && !is_reflection) {
    Vec mirrored = ray.direction + point.normal * (2 * facing);
    if (material.is_water) mirrored.y = std::abs(mirrored.y);
    const Vec share = mix(reflectance(material), {0.85, 0.88, 0.95}, std::pow(1 - facing, 3.5));
    seen += light({point.position, mirrored}, probe, true) * share;
  }

  // Haze lies thickest on the water. It is light, to leave the fog presets their work.
  const double thickness =
      std::max(0.0, hit.distance - 28) * (0.003 + 0.004 * std::exp(-point.position.y / 6));
  const Vec haze = mix(clear_sky(ray.direction), color(0x4444b0), 0.72);
  return mix(haze, seen, std::exp(-thickness));
}

}  // namespace halation::scene
