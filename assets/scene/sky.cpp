#include "sky.h"

#include "noise.h"

namespace halation::scene {
namespace {

double angle_between(Vec a, Vec b) { return length(a - b); }

Vec stars(Vec direction) {
  const double u = std::atan2(direction.x, direction.z) * 70;
  const double v = direction.y * 70;
  const auto column = static_cast<int>(std::floor(u));
  const auto row = static_cast<int>(std::floor(v));
  const double offset = std::hypot(u - column - 0.2 - 0.6 * hash(column, row + 500),
                                   v - row - 0.2 - 0.6 * hash(column + 500, row));
  return color(0xdde6ff) *
         (1.6 * std::pow(hash(column, row), 14) * ramp(0.11, 0.02, offset) * ramp(0.17, 0.38, direction.y));
}

/// What a large moon adds to the air in front of it, lit from the sun's side.
Vec moon(Vec offset) {
  const Vec normal = offset + Vec{0, 0, -std::sqrt(std::max(0.0, 1 - dot(offset, offset)))};
  const double lit = ramp(-0.1, 0.7, dot(normal, unit({-0.8, -0.3, 0.3})));
  const double seas = 0.45 + 0.55 * ramp(0.38, 0.62, fractal(offset.x * 2.6 + 9, offset.y * 2.6, 5));
  return color(0xffe0d0) * ((0.012 + 0.8 * lit) * seas);
}

/// Positive inside a cloud, at a place in their layer.
double cloud_density(Vec place, double time) {
  const double x = place.x * 0.8 + 3.1 + 0.02 * time;
  const double z = place.z * 1.15 + 20.4;
  return fractal(x + 0.35 * noise(2 * x, 2 * z), z, 6) - 0.525;
}

}  // namespace

Vec clear_sky(Vec direction) {
  const double height = std::abs(direction.y);
  const double from_sun = angle_between({direction.x, height, direction.z}, to_sun);
  const double warmth = std::exp(-1.7 * from_sun * from_sun);
  static const Vec cool = color(0xb0609a), warm = color(0xff8c50), rose = color(0xc8588a),
                   violet = color(0x54408e), night = color(0x141f52);
  const double level = height * (1.45 - 0.55 * warmth);
  Vec light = mix(mix(cool, warm, warmth), rose, ramp(0.02, 0.2, level));
  light = mix(mix(light, violet, ramp(0.1, 0.32, level)), night, ramp(0.22, 0.52, level));
  return light + Vec{1, 0.42, 0.1} * (1.5 * std::exp(-12 * from_sun));
}

SkySample sky(Vec direction, double time) {
  const bool above_horizon = direction.y > 0;
  direction.y = std::abs(direction.y);
  const double from_sun = angle_between(direction, to_sun);
  Vec light = clear_sky(direction);
  const Vec to_moon = (direction - unit({0.47, 0.345, 1})) * (1 / 0.062);
  if (above_horizon) {
    light += Vec{6, 2.6, 0.7} * ramp(0.036, 0.032, from_sun);
    light += length(to_moon) < 1 ? moon(to_moon) : stars(direction);
  }

  const Vec place = direction * (1 / (direction.y + 0.09));
  const double density = cloud_density(place, time) - 0.1 * ramp(0.24, 0.45, direction.y);
  const double cover =
      ramp(0, 0.09, density) * ramp(0.03, 0.12, direction.y) * (0.25 + 0.75 * ramp(0.03, 0.1, from_sun));
  if (cover == 0) return {light};
  // A cloud is lit where it thins towards the sun.
  const Vec sunward = unit(to_sun * (1 / (to_sun.y + 0.03)) - place) * 0.12;
  const double lit = ramp(-0.035, 0.09, cloud_density(place, time) - cloud_density(place + sunward, time));
  const Vec glow = mix(color(0xff7f96) * 0.75, color(0xffb868) * 1.7, ramp(0.55, 0.05, from_sun));
  const Vec shade = clear_sky(direction) * Vec{0.42, 0.4, 0.55} + color(0x38284e);
  return {mix(light, mix(shade, glow, std::max(lit, 0.55 * ramp(0.07, 0, density))), cover), cover};
}

}  // namespace halation::scene
