#pragma once

#include <array>

#include "engine/picture.h"

namespace halation {

/// The value of an expression: a float, vec2, vec3 or vec4.
struct Vector {
  std::array<Value, 4> parts;
  int size = 1;
  /// A picture's pixel counts as a vec3, and as a vec4 wherever its alpha is asked for.
  bool hides_alpha = false;

  Vector(Value number = 0) : parts{number} {}
  Vector(Value x, Value y) : parts{x, y}, size(2) {}
  Vector(const Color& rgb) : parts{rgb.r, rgb.g, rgb.b}, size(3) {}
  explicit Vector(const Picture& pixel)
      : parts{pixel.rgb.r, pixel.rgb.g, pixel.rgb.b, pixel.alpha}, size(3), hides_alpha(true) {}

  /// A float stands for every component.
  Value operator[](int index) const { return parts[size == 1 ? 0 : index]; }
  Color color() const { return {(*this)[0], (*this)[1], (*this)[2]}; }
  /// Whether it can stand where `wanted` components are needed.
  bool fits(int wanted) const { return size == 1 || size == wanted || (hides_alpha && wanted == 4); }
};

inline const char* type_name(int size) { return std::array{"float", "vec2", "vec3", "vec4"}[size - 1]; }

}  // namespace halation
