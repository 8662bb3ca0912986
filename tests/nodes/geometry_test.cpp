#include <fmt/core.h>

#include "support/catch.h"
#include "support/looks.h"

namespace halation::test {
namespace {

const Frame& source() {
  static const Frame frame = random_frame({60, 42}, floats, 1);
  return frame;
}

void check(const std::string& filter, Size size, const std::function<double(int, int, int)>& expected,
           const Passes& passes = {}, double time = 0) {
  CAPTURE(filter);
  CHECK(worst_difference(through(filter, source(), passes, {0, time}), defined(size, expected)) < 0.2);
}

double at(int x, int y, int c) { return pixel(source(), x, y)[c]; }

double block_mean(int left, int top, int side, int c) {
  double sum = 0;
  for (int i = 0; i < side * side; ++i) sum += at(left + i % side, top + i / side, c);
  return sum / (side * side);
}

/// The light of Lottes' filter at a position in source pixels.
double beam(const Frame& frame, double x, double y, int c) {
  const auto bell = [](double d, double hardness) { return std::exp2(-hardness * d * d); };
  const auto row = [&](int j, int reach, double across, double down) {
    double sum = 0;
    double total = 0;
    for (int i = -reach; i <= reach; ++i) {
      const double weight = bell(std::floor(x) + i + 0.5 - x, across);
      sum += weight * linear(pixel(frame, int(x) + i, int(y) + j)[c]);
      total += weight;
    }
    return sum / total * bell(std::floor(y) + j + 0.5 - y, down);
  };
  return row(-1, 1, 3, 8) + row(0, 2, 3, 8) + row(1, 1, 3, 8) +
         0.15 * (row(-2, 2, 3, 2) + row(-1, 3, 1.5, 2) + row(0, 3, 1.5, 2) + row(1, 3, 1.5, 2) +
                 row(2, 2, 3, 2));
}

double mask_gain(const std::string& mask, int x, int y, int c) {
  if (mask == "none") return 1;
  const int lit = mask == "stretched_vga" ? (x + 3 * y + 2) % 6 / 2
                  : mask == "vga"         ? (x + 3 * (y / 2)) % 6 / 2
                                          : x % 3;
  return (lit == c ? 1.5 : 0.5) * (mask != "tv" ? 1 : (y + (x % 6 < 3 ? 1 : 0)) % 2 == 0 ? 0.5 : 1.5);
}

/// A frame whose red and green are each pixel's own position, so that a warp shows where it read.
Frame positions(Size size) {
  return defined(size, [](int x, int y, int c) { return c == 0 ? x + 0.5 : y + 0.5; });
}

}  // namespace

TEST_CASE("resize and pixelate follow their filters") {
  check("resize:scale=3:filter=nearest", {180, 126}, [](int x, int y, int c) { return at(x / 3, y / 3, c); });
  check("resize:width=20:filter=area", {20, 14},
        [](int x, int y, int c) { return block_mean(3 * x, 3 * y, 3, c); });
  check("resize:width=97:height=55:filter=bilinear", {97, 55},
        [](int x, int y, int c) { return bilinear(source(), (x + 0.5) * 60 / 97, (y + 0.5) * 42 / 55, c); });
  check("resize:width=120:height=42", {120, 42}, [](int x, int y, int c) {
    // Catmull-Rom a quarter of the way between pixels.
    const int side = x % 2 == 0 ? -1 : 1;
    return (-9 * at(x / 2 - side, y, c) + 111 * at(x / 2, y, c) + 29 * at(x / 2 + side, y, c) -
            3 * at(x / 2 + 2 * side, y, c)) /
           128;
  });
  check("resize:width=170:height=125:filter=blocks", {170, 125},
        [](int x, int y, int c) { return at(x / 3, y / 3, c); });
  check("pixelate:size=8", {60, 42},
        [](int x, int y, int c) { return block_mean(x / 8 * 8, y / 8 * 8, 8, c); });
  check("pixelate:lines=10:keep_size=false", {15, 11},
        [](int x, int y, int c) { return block_mean(4 * x, 4 * y, 4, c); });
  CHECK_THROWS_WITH(through("resize:width=30000:height=30000", source()),
                    mentions("30000x30000 is outside the limits"));
}

TEST_CASE("chromatic_aberration moves channels in each mode") {
  const auto shifted = [](int x, int y, double dx, int c) {
    return bilinear(source(), x + 0.5 + dx, y + 0.5, c);
  };
  check("chromatic_aberration:amount=2.5", {60, 42},
        [&](int x, int y, int c) { return shifted(x, y, 2.5 * (c - 1), c); });
  check("chromatic_aberration:angle=90:amount=3", {60, 42},
        [](int x, int y, int c) { return at(x, y + 3 * (c - 1), c); });
  check("chromatic_aberration:mode=radial:amount=3", {60, 42}, [](int x, int y, int c) {
    const double zoom = 1 + 0.1 * (c - 1);
    return bilinear(source(), 30 + (x - 29.5) * zoom, 21 + (y - 20.5) * zoom, c);
  });
  check("chromatic_aberration:mode=yellow_red:amount=1.2", {60, 42}, [&](int x, int y, int c) {
    return c == 0   ? unit(0.8 * (shifted(x, y, -1.2, 0) + shifted(x, y, 1.2, 0)))
           : c == 1 ? shifted(x, y, 1.2, 1)
                    : 0;
  });
}

TEST_CASE("lens_distortion bends by the square of the radius") {
  check("lens_distortion:amount=0.3", {60, 42}, [](int x, int y, int c) {
    const double scale =
        (1 + 0.3 * (std::pow(x - 29.5, 2) + std::pow(y - 20.5, 2)) / (30 * 30 + 21 * 21)) / 1.3;
    return bilinear(source(), 30 + (x - 29.5) * scale, 21 + (y - 20.5) * scale, c);
  });
  CHECK(pixel(through("lens_distortion:fill=false", source()), 0, 0) == grey(0));
}

TEST_CASE("letterbox and split cover whole rows and columns") {
  check("letterbox:aspect=2", {60, 42},
        [](int x, int y, int c) { return y < 6 || y >= 36 ? 0 : at(x, y, c); });
  check("letterbox:aspect=1:color=#ffffff", {60, 42},
        [](int x, int y, int c) { return x < 9 || x >= 51 ? 1 : at(x, y, c); });
  check("split:position=0.25:divider=0.05:with=before", {60, 42},
        [](int x, int y, int c) { return x < 15   ? 0.5
                                         : x < 18 ? 0
                                                  : at(x, y, c); },
        {{"before", flat({60, 42}, grey(0.5))}});
}

TEST_CASE("blend has its modes, opacity, mask and the layer's alpha") {
  const Frame layer = random_frame({60, 42}, floats_with_alpha, 2);
  const Frame mask = grey_pass({60, 42}, [](int x, int) { return x / 59.0; });
  using Mode = double (*)(double, double);
  const std::pair<std::string, Mode> modes[] = {
      {"alpha", [](double, double b) { return b; }},
      {"cutout", [](double, double b) { return b; }},
      {"add", [](double a, double b) { return a + b; }},
      {"subtract", [](double a, double b) { return a - b; }},
      {"multiply", [](double a, double b) { return a * b; }},
      {"screen", [](double a, double b) { return 1 - (1 - a) * (1 - b); }},
      {"overlay", [](double a, double b) { return a <= 0.5 ? 2 * a * b : 1 - 2 * (1 - a) * (1 - b); }},
      {"soft_light", [](double a, double b) { return a + (2 * b - 1) * a * (1 - a); }},
      {"darken", [](double a, double b) { return std::min(a, b); }},
      {"lighten", [](double a, double b) { return std::max(a, b); }},
      {"difference", [](double a, double b) { return std::abs(a - b); }}};
  for (const auto& mode : modes) {
    check("blend:with=logo:opacity=0.8:mask=mask:mode=" + mode.first, {60, 42},
          [&](int x, int y, int c) {
            const Rgba top = pixel(layer, x, y);
            const double cover = mode.first == "cutout" ? top[3] >= 0.5 : top[3];
            return mix(at(x, y, c), mode.second(at(x, y, c), top[c]), cover * 0.8 * x / 59);
          },
          {{"logo", layer}, {"mask", mask}});
  }
}

TEST_CASE("texture tiles and scrolls") {
  const Frame tile = random_frame({7, 5}, floats, 3);
  check(
      "texture:tiles=4,3:scroll=0.3,-0.2", {60, 42},
      [&](int x, int y, int c) {
        return bilinear(tile, ((x + 0.5) / 15 + 0.6) * 7, ((y + 0.5) / 14 - 0.4) * 5, c, true);
      },
      {{"texture", tile}}, 2);
}

TEST_CASE("splatter reveals its texture where the map is below the coverage") {
  check("splatter:coverage=0.5:softness=0.0001", {60, 42},
        [](int x, int y, int c) { return x < 30 ? 0.25 : at(x, y, c); },
        {{"splatter", grey_pass({60, 42}, [](int x, int) { return (x + 0.5) / 60; })},
         {"texture", flat({2, 2}, grey(0.25))}});
  for (const double coverage : {0.0, 0.25, 0.5, 1.0}) {
    const Frame stained =
        through(fmt::format("splatter:color=1:tiles=3:coverage={}", coverage), flat({200, 200}, grey(0)));
    CHECK(mean(stained) == Approx(coverage).margin(coverage == 0 || coverage == 1 ? 1e-4 : 0.1));
  }
}

TEST_CASE("crt is Lottes' filter, with each mask") {
  // The faintest taps are left out, which shows most beside a lone white pixel on black.
  const Frame small = GENERATE(random_frame({19, 13}, floats, 4),
                               defined({19, 13}, [](int x, int y, int) { return x == 9 && y == 6; }));
  for (const std::string mask : {"grille", "tv", "stretched_vga", "vga", "none"}) {
    const Frame expected = defined({95, 65}, [&](int x, int y, int c) {
      const double a = (x + 0.5) / 95 * 2 - 1;
      const double b = (y + 0.5) / 65 * 2 - 1;
      const double u = a * (1 + 0.031 * b * b) / 2 + 0.5;
      const double v = b * (1 + 0.041 * a * a) / 2 + 0.5;
      if (std::min(u, v) < 0.0001 || std::max(u, v) > 0.9999) return 0.0;
      return display(beam(small, u * 19, v * 13, c) * mask_gain(mask, x, y, c));
    });
    CAPTURE(mask);
    CHECK(worst_difference(through("crt:scale=5:mask=" + mask, small), expected) < 1);
  }
  const Frame plain =
      through("crt:mask=grille:mask_color=0:mask_width=2:warp_x=0:warp_y=0", flat({9, 9}, grey(0.5)));
  CHECK(pixel(plain, 12, 18)[0] == Approx(pixel(plain, 13, 18)[0]));
  CHECK(pixel(plain, 12, 18)[0] == pixel(plain, 12, 18)[2]);
  CHECK(pixel(plain, 12, 18)[0] < pixel(plain, 14, 18)[0]);
}

TEST_CASE("vertex_snap moves vertices by under half a virtual pixel, and triangles with them") {
  const Frame grid = positions({128, 128});
  const Frame result = through("vertex_snap:cell=32:lines=16", grid);
  double furthest = 0;
  for (int y = 8; y < 120; ++y) {
    for (int x = 8; x < 120; ++x) {
      furthest = std::max(
          {furthest, std::abs(pixel(result, x, y)[0] - x - 0.5), std::abs(pixel(result, x, y)[1] - y - 0.5)});
      // No tears, and straight within the upper triangle of a cell.
      REQUIRE(std::abs(pixel(result, x + 1, y)[0] - pixel(result, x, y)[0] - 1) <= 0.25);
      if (x % 32 == 5 && y % 32 < 20)
        REQUIRE(pixel(result, x - 3, y)[1] + pixel(result, x + 3, y)[1] ==
                Approx(2 * pixel(result, x, y)[1]));
    }
  }
  CHECK(furthest > 2);
  CHECK(furthest <= 4);
  CHECK_FALSE(identical(result, through("vertex_snap:cell=32:lines=16", grid, {}, {0, 0.5})));
}

TEST_CASE("affine_warp shows each texel where screen-linear interpolation puts it") {
  const Frame grid = positions({96, 96});
  const auto depth_at = [](double y) { return 400 / (y + 40); };
  const Frame floor = through("affine_warp:cell=32", grid,
                              {{"depth", grey_pass(grid.size, [&](int, int y) { return depth_at(y); })}});
  for (int y = 32; y < 64; ++y) {
    // The texel a share t along the surface lies, in perspective, at this share of the screen.
    const double t = (y + 0.5 - 32) / 32;
    const double share = t * depth_at(64) / mix(depth_at(32), depth_at(64), t);
    REQUIRE(pixel(floor, 40, y)[1] == Approx(32 + 32 * share).margin(0.01));
  }
  const Frame wall =
      through("affine_warp:cell=32", grid, {{"depth", grey_pass(grid.size, [](int, int) { return 5; })}});
  CHECK(worst_difference(wall, grid) < 0.02);
}

}  // namespace halation::test
