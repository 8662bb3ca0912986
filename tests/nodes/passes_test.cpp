#include "support/catch.h"
#include "support/looks.h"

namespace halation::test {
namespace {

constexpr Size size = {40, 30};

bool in_box(int x, int y) { return x >= 10 && x < 30 && y >= 8 && y < 22; }

Frame box_ids(int id) {
  return painted(size, PixelFormat::grey(),
                 [&](int x, int y) { return grey(in_box(x, y) ? id / 255.0 : 0); });
}

double distance_of(const Frame& depth, const std::string& encoding) {
  const Frame result = Renderer(Look({.filters = {"expression:rgb=depth"}}), {.depth = encoding})
                           .render(flat(depth.size, grey(0)), floats, {{"depth", depth}});
  return pixel(result, 0, 0)[0];
}

}  // namespace

TEST_CASE("each depth encoding gives distances") {
  const auto stored = [](double value, SampleType type = SampleType::f32) {
    return flat({2, 2}, grey(value), PixelFormat::grey(type));
  };
  CHECK(distance_of(stored(12.5), "") == 12.5);
  CHECK(distance_of(stored(1250), "linear:scale=0.01") == Approx(12.5));
  CHECK(distance_of(stored(1500 / 65535.0, SampleType::u16), "linear:scale=0.001") == Approx(1.5));
  for (const double empty : {65504.0, 1e10, 0.0, double(NAN), double(INFINITY)})
    CHECK(distance_of(stored(empty), "") > 1e9);
  CHECK(distance_of(stored(0.2, SampleType::u8), "") == Approx(20));
  CHECK(distance_of(stored(0.25), "ramp:near=2:far=10") == Approx(4));
  CHECK(distance_of(stored(0.25), "inverse_ramp:near=2:far=10") == Approx(8));
  CHECK(distance_of(stored(0.75), "zbuffer:near=0.5:far=100") == Approx(50 / (100 - 0.75 * 99.5)));
  CHECK(distance_of(stored(0.001), "reversed:near=0.5:far=100") == Approx(50 / (0.5 + 0.001 * 99.5)));
  CHECK_THROWS_WITH(distance_of(stored(1), "reverse"), mentions("Did you mean 'reversed'?"));
  CHECK_THROWS_WITH(distance_of(stored(1), "zbuffer"), mentions("near=0.05:far=4000"));
}

TEST_CASE("depth at another resolution is never blended, and another aspect is refused") {
  const Frame small = grey_pass({8, 6}, [](int x, int) { return x < 3 ? 2 : 50; });
  const Frame shown = through("expression:rgb=depth", flat(size, grey(0)), {{"depth", small}});
  for (int x = 0; x < 40; ++x) REQUIRE(pixel(shown, x, 9)[0] == (x < 15 ? 2 : 50));
  CHECK_THROWS_WITH(through("fog", flat({60, 30}, grey(0)), {{"depth", small}}),
                    mentions("8x6") && mentions("60x30"));
  CHECK_THROWS_WITH(through("fog", flat(size, grey(0))), mentions("--pass depth=FILE"));
}

TEST_CASE("fog mixes toward a colour or the sky, behind masked clouds") {
  const Frame source = random_frame(size, floats, 1);
  const Frame sky = random_frame(size, floats, 2);
  const Frame clouds = random_frame(size, grey_floats, 3);
  const Passes passes = {
      {"depth", grey_pass(size, [](int x, int) { return 1 + x; })}, {"sky", sky}, {"clouds", clouds}};
  CHECK(worst_difference(through("fog:start=10:end=30:to=color:color=0.5:density=0.9", source, passes),
                         defined(size, [&](int x, int y, int c) {
                           return mix(pixel(source, x, y)[c], 0.5, 0.9 * unit((x - 9) / 20.0));
                         })) < 0.01);
  CHECK(worst_difference(
            through("fog:start=10:end=30:cloud_density=0.7:cloud_depth=2:cloud_color=1", source, passes),
            defined(size, [&](int x, int y, int c) {
              const double far = mix(pixel(source, x, y)[c], pixel(sky, x, y)[c], unit((x - 9) / 20.0));
              return mix(far, 1, 0.7 * pixel(clouds, x, y)[0] * unit((2 * x - 8) / 20.0));
            })) < 0.01);
  const Frame gradient = through("fog:end=6:color=1:zenith=0", source, {{"depth", passes.at("depth")}});
  CHECK(pixel(gradient, 39, 0)[0] < 0.01);
  CHECK(pixel(gradient, 39, 29)[0] == Approx(1));
}

TEST_CASE("highlight colours each object, unless the scene hides it") {
  const Frame source = flat(size, grey(0.25));
  const std::string colors = ":strength=1:colors=#ff0000,#00ff00";
  CHECK(pixel(through("highlight" + colors, source, {{"id", box_ids(2)}}), 15, 15) ==
        Rgba{0.25, 1.25, 0.25, 1});
  CHECK(pixel(through("highlight:mode=replace" + colors, source, {{"id", box_ids(3)}}), 15, 15) ==
        Rgba{1, 0, 0, 1});
  const Frame hidden = through("highlight:mode=replace" + colors, source,
                               {{"id", box_ids(1)},
                                {"object_depth", grey_pass(size, [](int, int) { return 10; })},
                                {"depth", grey_pass(size, [](int x, int) { return x < 20 ? 10 : 4; })}});
  CHECK(worst_difference(hidden, defined(size, [](int x, int y, int c) {
                           return in_box(x, y) && x < 20 ? c == 0 : 0.25;
                         })) == 0);
  const Frame buffer = defined(size, [](int x, int y, int c) { return in_box(x, y) && c == 2; });
  CHECK(worst_difference(through("highlight:mode=replace:strength=1", source, {{"highlight", buffer}}),
                         defined(size, [](int x, int y, int c) { return in_box(x, y) ? c == 2 : 0.25; })) ==
        0);
  std::vector<Rgba> seen;
  for (int id = 1; id <= 12; ++id) {
    const Rgba color = pixel(through("highlight", source, {{"id", box_ids(id)}}), 15, 15);
    CHECK(std::count(seen.begin(), seen.end(), color) == 0);
    seen.push_back(color);
  }
}

TEST_CASE("outline follows a Sobel filter on depth") {
  const Frame depth = grey_pass(size, [](int x, int y) { return in_box(x, y) ? 5 : 20 + 0.1 * y; });
  const Frame expected = defined(size, [&](int x, int y, int) {
    const auto level = [&](int i, int j) { return std::log(pixel(depth, x + i, y + j)[0]); };
    const double across =
        level(1, -1) + 2 * level(1, 0) + level(1, 1) - level(-1, -1) - 2 * level(-1, 0) - level(-1, 1);
    const double down =
        level(-1, 1) + 2 * level(0, 1) + level(1, 1) - level(-1, -1) - 2 * level(0, -1) - level(1, -1);
    return std::hypot(across, down) / 4 > std::log(1.15) ? 0 : 1;
  });
  CHECK(worst_difference(through("outline:width=2", flat(size, grey(1)), {{"depth", depth}}), expected) == 0);
}

TEST_CASE("outlines take their object's colour and stay behind walls") {
  const Frame result =
      through("outline:width=2:colors=#ff0000,#00ff00", flat(size, grey(0.5)),
              {{"id", box_ids(2)},
               {"object_depth", grey_pass(size, [](int, int) { return 10; })},
               {"depth", grey_pass(size, [](int x, int y) { return x > 24         ? 3
                                                                   : in_box(x, y) ? 10
                                                                                  : 40; })}});
  for (int x = 0; x < 40; ++x)
    REQUIRE(pixel(result, x, 15) == (x == 9 || x == 10 ? Rgba{0, 1, 0, 1} : grey(0.5)));
}

TEST_CASE("desaturate_background spares marked objects") {
  const Frame source = random_frame(size, floats, 4);
  CHECK(worst_difference(through("desaturate_background:brightness=0.5", source, {{"id", box_ids(7)}}),
                         defined(size, [&](int x, int y, int c) {
                           return in_box(x, y) ? pixel(source, x, y)[c] : luma_of(pixel(source, x, y)) / 2;
                         })) < 0.01);
}

TEST_CASE("relight is Lambert plus GGX") {
  const Frame albedo = random_frame(size, floats, 5);
  const auto tilt = [](int x) { return (x - 20) * 0.06; };
  const Frame normals = defined(size, [&](int x, int y, int c) {
    return y == 0 ? 0 : std::array{std::sin(tilt(x)), 0.0, std::cos(tilt(x))}[c];
  });
  const Frame result =
      through("relight:light=0.6,0,0.8:color=1:ambient=0:roughness=0.5", flat(size, grey(0.1)),
              {{"normal", normals}, {"albedo", albedo}, {"metalness", grey_pass(size, [](int, int y) {
                                                           return y / 29.0;
                                                         })}});
  CHECK(worst_difference(
            result, defined(size, [&](int x, int y, int c) {
              if (y == 0) return 0.1;
              const double light = std::asin(0.6);
              const double nl = std::max(std::cos(tilt(x) - light), 0.0);
              const double nv = std::cos(tilt(x));
              const double a2 = std::pow(0.5, 4);
              const double d = a2 / std::pow(std::pow(std::cos(tilt(x) - light / 2), 2) * (a2 - 1) + 1, 2);
              const double v =
                  0.5 / (nl * std::sqrt(nv * nv * (1 - a2) + a2) + nv * std::sqrt(nl * nl * (1 - a2) + a2));
              const double base = linear(pixel(albedo, x, y)[c]);
              const double f = mix(mix(0.04, base, y / 29.0), 1, std::pow(1 - std::cos(light / 2), 5));
              return display((base * (1 - y / 29.0) * (1 - f) + f * d * v) * nl);
            })) < 0.1);
}

TEST_CASE("show_pass draws depth from white to black and reports its range") {
  Renderer renderer(Look({.filters = {"show_pass:near=2:far=32"}}));
  const Frame depth = grey_pass(size, [](int x, int) { return x == 0 ? 65504 : x + 1; });
  const Frame shown = renderer.render(flat(size, grey(0)), floats, {{"depth", depth}});
  CHECK(pixel(shown, 7, 0)[0] == Approx(0.5));
  CHECK(pixel(shown, 0, 0) == grey(0));
  CHECK(renderer.notes() == std::vector<std::string>{"the depth pass runs from 2 to 40, plus background."});
}

}  // namespace halation::test
