#include <fmt/core.h>

#include <random>

#include "halation/error.h"
#include "support/catch.h"
#include "support/looks.h"

namespace halation::test {
namespace {

Frame shaded(const std::string& code, const Frame& source, Moment moment = {}) {
  return through("expression:rgb=" + code, source, {}, moment);
}

Rgba value_of(const std::string& code, double time = 0) {
  return pixel(shaded(code, flat({4, 2}, {0.25, 0.5, 0.75, 1}), {7, time}), 1, 1);
}

/// A random formula, with its value for a pixel whose red is 0.25 at uv (0.375, 0.75).
std::pair<std::string, double> random_formula(std::mt19937& random, int depth) {
  const std::pair<std::string, double> leaves[] = {{"source.r", 0.25}, {"uv.x", 0.375}, {"uv.y", 0.75},
                                                   {"time", 2},        {"0.0", 0},      {"1.0", 1},
                                                   {"-0.5", -0.5}};
  if (depth == 0) return leaves[random() % 7];
  const auto [a, x] = random_formula(random, depth - 1);
  const auto [b, y] = random_formula(random, depth - 1);
  const std::pair<std::string, double> forms[] = {
      {fmt::format("({} + {})", a, b), x + y},
      {fmt::format("({} - {})", a, b), x - y},
      {fmt::format("({} * {})", a, b), x * y},
      {fmt::format("min({}, {})", a, b), std::min(x, y)},
      {fmt::format("({} - {} * 3.0)", a, b), x - y * 3},
      {fmt::format("mix({0}, {1}, saturate({0}))", a, b), mix(x, y, unit(x))}};
  return forms[random() % 6];
}

}  // namespace

TEST_CASE("expressions compute what GLSL does") {
  const double r = 0.25;
  const std::pair<const char*, double> cases[] = {
      {"1 + 2 * 3 - -4 / 2", 9},
      {"(1 + 2) * .5f", 1.5},
      {"7 % 4 + mod(-1, 3)", 5},
      {"1 < 2 && !(3 <= 2) ? 4 : 5", 4},
      {"source.r != 0.25 || source.g >= 1", 0},
      {"source.bgr.x", 0.75},
      {"source.a", 1},
      {"uv.x + xy.y", 1.875},
      {"resolution.x * frame", 28},
      {"dot(source, vec3(1, 2, 4))", 4.25},
      {"length(vec2(3, 4))", 5},
      {"distance(source.rg, vec2(0.25))", 0.25},
      {"normalize(vec3(0, 2, 0)).y", 1},
      {"cross(vec3(1, 0, 0), vec3(0, 1, 0)).z", 1},
      {"reflect(vec2(1, -1), vec2(0, 1)).y", 1},
      {"smoothstep(0, 1, source.r)", r * r * (3 - 2 * r)},
      {"step(0.25, source.r) + sign(-source.r)", 0},
      {"clamp(source.r, 0.3, 2)", 0.3},
      {"ceil(source.r) + trunc(-1.5) + round(2.6) + fract(-source.r)", 3.75},
      {"pow(source.r, 1.5) + pow(source.r, 3) + pow(source.r, -0.7)",
       std::pow(r, 1.5) + r * r * r + std::pow(r, -0.7)},
      {"exp(source.r) * log(source.r)", std::exp(r) * std::log(r)},
      {"inversesqrt(source.r)", 2},
      {"sin(source.r) + cos(source.r) + tan(source.r)", std::sin(r) + std::cos(r) + std::tan(r)},
      {"asin(source.r) - acos(source.r) + tanh(source.r)", std::asin(r) - std::acos(r) + std::tanh(r)},
      {"atan(-source.r, -0.1) + atan(3)", std::atan2(-r, -0.1) + std::atan(3)},
      {"degrees(PI) + radians(0)", 180},
      {"to_linear(source.r) + to_display(0.5)", linear(r) + display(0.5)},
      {"#f80.g", 136 / 255.0},
      {"float3 c = lerp(0, tex2D(source, uv), 2); half k = frac(c.r); k + rsqrt(4) + fmod(-3, 2) + atan2(0, "
       "1)",
       0},
      {"float half = 0.5; half * 4", 2},
      {"int n = 7 / 2; bool b = 5; n + b", 4},
      {"#ff8000.g", 128 / 255.0},
      {"vec3 c = source; c.gb *= 2; float k = c.b; /* so */ k += 1; return k; // done", 2.5},
      {"vec4 c = texture(source, uv) * 2; c.a", 2},
      {"vec4(source.rg, 3, 4).z", 3},
      {"texture_size(source).y", 2}};
  for (const auto& [code, expected] : cases) {
    CAPTURE(code);
    CHECK(value_of(code)[0] == Approx(expected).margin(1e-5));
  }
}

TEST_CASE("folding, hoisting and fusing keep a formula's value") {
  std::mt19937 random(11);
  for (int i = 0; i < 200; ++i) {
    const auto [code, expected] = random_formula(random, 1 + i % 5);
    CAPTURE(code);
    REQUIRE(value_of(code, 2)[0] == Approx(expected).epsilon(1e-4).margin(1e-4));
  }
}

TEST_CASE("sampling is bilinear and clamped, whether it shifts, zooms, flips or warps") {
  const Frame source = random_frame({83, 47}, floats, 2);
  using Position = std::function<std::pair<double, double>(double, double)>;
  const std::pair<const char*, Position> cases[] = {
      {"uv + vec2(0.031, -0.07)", [](double u, double v) { return std::pair(u + 0.031, v - 0.07); }},
      {"uv + vec2(5, 0)", [](double u, double v) { return std::pair(u + 5, v); }},
      {"uv * 1.7 - 0.3", [](double u, double v) { return std::pair(u * 1.7 - 0.3, v * 1.7 - 0.3); }},
      {"1 - uv", [](double u, double v) { return std::pair(1 - u, 1 - v); }},
      {"uv.yx", [](double u, double v) { return std::pair(v, u); }},
      {"uv + time * 0.1", [](double u, double v) { return std::pair(u + 0.1, v + 0.1); }},
      {"uv + 0.1 * sin(uv.yx * 9)",
       [](double u, double v) { return std::pair(u + 0.1 * std::sin(v * 9), v + 0.1 * std::sin(u * 9)); }}};
  for (const auto& entry : cases) {
    const Frame expected = defined(source.size, [&](int x, int y, int c) {
      const auto [u, v] = entry.second((x + 0.5) / 83, (y + 0.5) / 47);
      return bilinear(source, u * 83, v * 47, c);
    });
    CAPTURE(entry.first);
    CHECK(worst_difference(shaded(fmt::format("texture(source, {})", entry.first), source, {0, 1}),
                           expected) < 0.2);
  }
  CHECK(pixel(shaded("texel(source, xy + vec2(2, -1))", source), 5, 5) == pixel(source, 7, 4));
  CHECK(std::isfinite(
      mean(shaded("texture(source, vec2(1, -1) / (source.r - source.r) * source.gb)", source))));
}

TEST_CASE("keyframes ease from one value to the next and hold outside them") {
  const std::string code = "keyframes(1, 10, 3, 20, ease_in, 5, 0, hold, 6, 7)";
  for (const auto& [time, expected] :
       {std::pair(0.0, 10), {2, 15}, {3, 20}, {4, 15}, {5.9, 0}, {6, 7}, {99, 7}}) {
    CHECK(value_of(code, time)[0] == Approx(expected).margin(1e-5));
  }
}

TEST_CASE("a faulty expression is refused with its place and a remedy") {
  const std::pair<std::string, const char*> cases[] = {
      {"sorce * 2", "column 1: unknown name 'sorce'. Did you mean 'source'?"},
      {"1 + smothstep(0, 1, uv.x)", "column 5: unknown function 'smothstep'. Did you mean 'smoothstep'?"},
      {"mix(1, 2)", "mix takes 3 arguments, not 2"},
      {"uv + source", "has a vec2 where it needs a vec3"},
      {"uv.z", "a vec2 has no .z"},
      {"vec3(1, 2)", "needs 3 components, not 2"},
      {"(1 + 2", "expected ')'"},
      {"1 +", "expected a number"},
      {"1 2", "expected an operator"},
      {"float a = 1;", "expected the result"},
      {"float a = 1;\nuv = a; a", "line 2, column 1: only a declared variable"},
      {"float a = uv; a", "not a float"},
      {"if (1) 2", "no 'if'"},
      {"uv.x ^ 2", "pow(a, b)"},
      {"uv.x ** 2", "pow(a, b)"},
      {"1, 0, 0", "vec3(1, 0, 0)"},
      {"input[0]", ".r or .x"},
      {"#ff8000ff", "three or six hexadecimal digits"},
      {"fragCoord.x", "Here it is 'xy'"},
      {"1e99", "range"},
      {"uv", "the result is a vec2"},
      {"keyframes(2, 0, 1, 1)", "later"},
      {std::string(5000, '(') + "1", "nests more than"},
      {std::string(5000, '-') + "1", "nests more than"},
      {std::string(70000, ' ') + "1", "longer than"}};
  for (const auto& [code, message] : cases) {
    CAPTURE(code.substr(0, 40));
    CHECK_THROWS_WITH(value_of(code), mentions("-f expression") && mentions(message));
  }
}

}  // namespace halation::test
