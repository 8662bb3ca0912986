#include "engine/functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace halation {
namespace {

constexpr double pi = std::numbers::pi;
using V = Value;

/// Applied to each component in turn.
struct Componentwise {
  std::string_view name;
  std::size_t arguments;
  V (*function)(V, V, V);
};

V truth(V a) { return 1 - equal(a, 0); }
V truncated(V a) { return select(a < 0, -floor(-a), floor(a)); }
V cosine_of(V sine) { return sqrt(saturate(1 - square(sine))); }

constexpr Componentwise componentwise[] = {
    {"+", 2, [](V a, V b, V) { return a + b; }},
    {"-", 2, [](V a, V b, V) { return a - b; }},
    {"*", 2, [](V a, V b, V) { return a * b; }},
    {"/", 2, [](V a, V b, V) { return a / b; }},
    {"%", 2, [](V a, V b, V) { return mod(a, b); }},
    {"<", 2, [](V a, V b, V) { return a < b; }},
    {">", 2, [](V a, V b, V) { return a > b; }},
    {"<=", 2, [](V a, V b, V) { return a <= b; }},
    {">=", 2, [](V a, V b, V) { return a >= b; }},
    {"==", 2, [](V a, V b, V) { return equal(a, b); }},
    {"!=", 2, [](V a, V b, V) { return 1 - equal(a, b); }},
    {"&&", 2, [](V a, V b, V) { return select(a, truth(b), 0); }},
    {"||", 2, [](V a, V b, V) { return select(a, 1, truth(b)); }},
    {"?", 3, [](V a, V b, V c) { return select(a, b, c); }},
    {"abs", 1, [](V a, V, V) { return abs(a); }},
    {"sign", 1, [](V a, V, V) { return (a > 0) - (a < 0); }},
    {"floor", 1, [](V a, V, V) { return floor(a); }},
    {"ceil", 1, [](V a, V, V) { return -floor(-a); }},
    {"round", 1, [](V a, V, V) { return round(a); }},
    {"trunc", 1, [](V a, V, V) { return truncated(a); }},
    {"fract", 1, [](V a, V, V) { return fract(a); }},
    {"mod", 2, [](V a, V b, V) { return mod(a, b); }},
    {"min", 2, [](V a, V b, V) { return min(a, b); }},
    {"max", 2, [](V a, V b, V) { return max(a, b); }},
    {"clamp", 3, [](V a, V b, V c) { return clamp(a, b, c); }},
    {"saturate", 1, [](V a, V, V) { return saturate(a); }},
    {"mix", 3, [](V a, V b, V c) { return mix(a, b, c); }},
    {"step", 2, [](V a, V b, V) { return a <= b; }},
    {"smoothstep", 3, [](V a, V b, V c) { return smoothstep(a, b, c); }},
    {"sqrt", 1, [](V a, V, V) { return sqrt(a); }},
    {"inversesqrt", 1, [](V a, V, V) { return 1 / sqrt(a); }},
    {"pow", 2, [](V a, V b, V) { return pow(a, b); }},
    {"exp", 1, [](V a, V, V) { return exp(a); }},
    {"exp2", 1, [](V a, V, V) { return exp2(a); }},
    {"log", 1, [](V a, V, V) { return log2(a) * std::numbers::ln2; }},
    {"log2", 1, [](V a, V, V) { return log2(a); }},
    {"radians", 1, [](V a, V, V) { return a * (pi / 180); }},
    {"degrees", 1, [](V a, V, V) { return a * (180 / pi); }},
    {"sin", 1, [](V a, V, V) { return sin(a); }},
    {"cos", 1, [](V a, V, V) { return cos(a); }},
    {"tan", 1, [](V a, V, V) { return sin(a) / cos(a); }},
    {"asin", 1, [](V a, V, V) { return atan(a, cosine_of(a)); }},
    {"acos", 1, [](V a, V, V) { return atan(cosine_of(a), a); }},
    {"atan", 1, [](V a, V, V) { return atan(a, 1); }},
    {"atan", 2, [](V a, V b, V) { return atan(a, b); }},
    {"tanh", 1, [](V a, V, V) { return 1 - 2 / (exp(a * 2) + 1); }},
    {"to_linear", 1, [](V a, V, V) { return to_linear(a).r; }},
    {"to_display", 1, [](V a, V, V) { return to_display(a).r; }},
    {"linear", 1, [](V a, V, V) { return saturate(a); }},
    {"hold", 1, [](V a, V, V) { return a >= 1; }},
    {"ease_in", 1, [](V a, V, V) { return square(saturate(a)); }},
    {"ease_out", 1, [](V a, V, V) { return 1 - square(1 - saturate(a)); }},
    {"ease_in_out", 1, [](V a, V, V) { return smoothstep(0, 1, a); }},
    // HLSL's names.
    {"lerp", 3, [](V a, V b, V c) { return mix(a, b, c); }},
    {"frac", 1, [](V a, V, V) { return fract(a); }},
    {"fmod", 2, [](V a, V b, V) { return a - b * truncated(a / b); }},
    {"rsqrt", 1, [](V a, V, V) { return 1 / sqrt(a); }},
    {"atan2", 2, [](V a, V b, V) { return atan(a, b); }},
};

template <class Component>
Vector build(int size, const Component& component) {
  Vector result;
  result.size = size;
  for (int i = 0; i < size; ++i) result.parts[i] = component(i);
  return result;
}

Value dot(const Vector& a, const Vector& b, int size) {
  Value sum = 0;
  for (int i = 0; i < size; ++i) sum = sum + a[i] * b[i];
  return sum;
}

/// Applied to whole vectors, which have `size` components.
struct Geometric {
  std::string_view name;
  std::size_t arguments;
  int only_size;  ///< 0 for any.
  Vector (*function)(const Vector&, const Vector&, int size);
};

using R = const Vector&;
constexpr Geometric geometric[] = {
    {"dot", 2, 0, [](R a, R b, int size) -> Vector { return dot(a, b, size); }},
    {"length", 1, 0, [](R a, R, int size) -> Vector { return sqrt(dot(a, a, size)); }},
    {"distance", 2, 0,
     [](R a, R b, int size) -> Vector {
       const Vector apart = build(size, [&](int i) { return a[i] - b[i]; });
       return sqrt(dot(apart, apart, size));
     }},
    {"normalize", 1, 0,
     [](R a, R, int size) {
       return build(size, [&](int i) { return a[i] / max(sqrt(dot(a, a, size)), 1e-30); });
     }},
    {"reflect", 2, 0,
     [](R a, R b, int size) {
       return build(size, [&](int i) { return a[i] - dot(a, b, size) * 2 * b[i]; });
     }},
    {"cross", 2, 3,
     [](R a, R b, int) {
       return build(3,
                    [&](int i) { return a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]; });
     }},
    {"luma", 1, 3, [](R a, R, int) -> Vector { return luma(a.color()); }},
};

int common_size(const Syntax& call, const std::vector<Vector>& arguments, int size = 0) {
  if (size == 0) {
    for (const Vector& argument : arguments) size = std::max(size, argument.size);
  }
  for (const Vector& argument : arguments) {
    if (argument.fits(size)) continue;
    throw ExpressionError(call.position,
                          fmt::format("'{}' has a {} where it needs a {}. Pick components, as in .rgb.",
                                      call.text, type_name(argument.size), type_name(size)));
  }
  return size;
}

Vector construct(const Syntax& call, const std::vector<Vector>& arguments, int size) {
  std::vector<Value> parts;
  for (const Vector& argument : arguments) {
    const int count =
        arguments.size() == 1 && (argument.fits(size) || argument.size > size) ? size : argument.size;
    for (int i = 0; i < count; ++i) parts.push_back(argument[i]);
  }
  if (std::ssize(parts) != size) {
    throw ExpressionError(call.position,
                          fmt::format("{} needs {} components, not {}.", call.text, size, parts.size()));
  }
  if (call.text == "int") return truncated(parts[0]);
  return build(size, [&](int i) { return call.text == "bool" ? truth(parts[i]) : parts[i]; });
}

}  // namespace

void require_arguments(const Syntax& call, std::size_t least, std::size_t most) {
  if (call.parts.size() >= least && call.parts.size() <= most) return;
  throw ExpressionError(call.position, fmt::format("{} takes {}{} argument{}, not {}.", call.text, least,
                                                   most > least ? fmt::format(" or {}", most) : "",
                                                   most == 1 ? "" : "s", call.parts.size()));
}

std::optional<Vector> call_function(const Syntax& call, const std::vector<Vector>& arguments) {
  if (const int size = type_size(call.text)) return construct(call, arguments, size);
  const auto argument = [&](std::size_t index) {
    return index < arguments.size() ? arguments[index] : Vector();
  };
  std::size_t least = 4;
  std::size_t most = 0;
  for (const Componentwise& entry : componentwise) {
    if (entry.name != call.text) continue;
    least = std::min(least, entry.arguments);
    most = entry.arguments;
    if (entry.arguments != arguments.size()) continue;
    const auto component = [&](int i) {
      return entry.function(argument(0)[i], argument(1)[i], argument(2)[i]);
    };
    Vector result = build(common_size(call, arguments), component);
    // Arithmetic on pixels alone carries their alpha along, as it would on GLSL's vec4.
    result.hides_alpha = result.size == 3 && std::all_of(arguments.begin(), arguments.end(),
                                                         [](const Vector& each) { return each.fits(4); });
    if (result.hides_alpha) result.parts[3] = component(3);
    return result;
  }
  if (most > 0) require_arguments(call, least, most);
  for (const Geometric& entry : geometric) {
    if (entry.name != call.text) continue;
    require_arguments(call, entry.arguments, entry.arguments);
    return entry.function(argument(0), argument(1), common_size(call, arguments, entry.only_size));
  }
  return std::nullopt;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names = {"float", "int", "vec2", "vec3", "vec4"};
  for (const Componentwise& entry : componentwise) {
    if (is_identifier(entry.name)) names.emplace_back(entry.name);
  }
  for (const Geometric& entry : geometric) names.emplace_back(entry.name);
  return names;
}

const std::vector<std::string>& easing_names() {
  static const std::vector<std::string> names = {"linear", "hold", "ease_in", "ease_out", "ease_in_out"};
  return names;
}

}  // namespace halation
