#include <fmt/core.h>

#include <numbers>

#include "support/catch.h"
#include "support/looks.h"

namespace halation::test {
namespace {

constexpr double degree = std::numbers::pi / 180;

Frame gaussian(const Frame& source, double sigma) {
  const int radius = static_cast<int>(5 * sigma) + 1;
  const auto along = [&](const Frame& frame, int dx, int dy) {
    return painted(frame.size, floats, [&](int x, int y) {
      Rgba sum{};
      for (int i = -radius; i <= radius; ++i) {
        const double weight = std::exp(-0.5 * i * i / (sigma * sigma));
        const Rgba tap = pixel(frame, x + i * dx, y + i * dy);
        for (int c = 0; c < 4; ++c) sum[c] += weight * tap[c];
      }
      return Rgba{sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3], 1};
    });
  };
  return along(along(source, 1, 0), 0, 1);
}

/// The worst difference from `value` in 8-bit levels, over a scattered sample of pixels.
double worst_of_some(const Frame& frame, int count, const std::function<double(int, int, int)>& value) {
  double worst = 0;
  for (int i = 0; i < count; ++i) {
    const int x = i * 37 % frame.size.width;
    const int y = i % 4 == 0 ? frame.size.height / 3 : i * 53 % frame.size.height;
    worst = std::max(worst, std::abs(pixel(frame, x, y)[i % 3] - value(x, y, i % 3)) * 255);
  }
  return worst;
}

}  // namespace

TEST_CASE("gaussian_blur is a true Gaussian at every size, up to the edges") {
  const Frame source = line_art({97, 61});
  for (const double sigma : {0.4, 1.0, 2.0, 2.79, 2.8, 4.0, 5.8, 12.0, 40.0}) {
    CAPTURE(sigma);
    CHECK(worst_difference(through(fmt::format("gaussian_blur:sigma={}", sigma), source),
                           gaussian(source, sigma)) < 1.3);
  }
}

TEST_CASE("radial_blur matches its taps") {
  struct Case {
    double radius;
    int directions, steps;
    double sigma;
    bool center;
    double angle, limit;
  };
  const Frame source = line_art({151, 103});
  for (const Case& c : {Case{8, 5, 8, 0, true, 0, 0.1},
                        {20, 8, 10, 0.5, false, 0, 0.1},
                        {40, 32, 16, 0, true, 0, 0.1},
                        {30, 3, 4, 0, true, 25, 0.1},
                        {300, 4, 2, 0, false, 0, 0.1},
                        {40, 64, 2, 0, true, 0, 0.1},
                        {9, 64, 32, 0, true, 0, 0.1},
                        {10, 64, 32, 0, true, 0, 2.5},
                        {48, 48, 16, 0, true, 0, 0.1},
                        {30, 64, 32, 0, true, 0, 2.5},
                        {64, 64, 32, 0, true, 0, 2.5},
                        {50, 90, 40, 0.4, false, 10, 2.5},
                        {128, 64, 32, 0, true, 0, 2.5}}) {
    const std::string filter =
        fmt::format("radial_blur:radius={}:directions={}:steps={}:sigma={}:center={}:angle={}", c.radius,
                    c.directions, c.steps, c.sigma, c.center, c.angle);
    CAPTURE(filter);
    CHECK(worst_of_some(through(filter, source), 240, [&](int x, int y, int channel) {
            double total = c.center ? 1 : 0;
            double sum = total * pixel(source, x, y)[channel];
            for (int d = 0; d < c.directions; ++d) {
              const double angle = (c.angle + d * 360.0 / c.directions) * degree;
              for (int i = 1; i <= c.steps; ++i) {
                const double t = double(i) / c.steps;
                const double weight = c.sigma == 0 ? 1 : std::exp(-0.5 * t * t / (c.sigma * c.sigma));
                sum += weight * bilinear(source, x + 0.5 + c.radius * t * std::cos(angle),
                                         y + 0.5 + c.radius * t * std::sin(angle), channel);
                total += weight;
              }
            }
            return sum / total;
          }) < c.limit);
  }
}

TEST_CASE("directional_blur averages along its line") {
  // Long smears are built of short ones, which softens them across the line by a fraction of a pixel.
  const Frame source = through("gaussian_blur:sigma=2", line_art({120, 90}));
  for (const auto& [given_length, given_angle] :
       {std::pair(3.5, 0.0), {16, 30}, {19, 90}, {50, 0}, {70, 200}, {400, 45}}) {
    const double length = given_length;
    const double angle = given_angle;
    CAPTURE(length, angle);
    const Frame result = through(fmt::format("directional_blur:length={}:angle={}", length, angle), source);
    CHECK(worst_of_some(result, 200, [&](int x, int y, int c) {
            double sum = 0;
            for (int i = 0; i < 800; ++i) {
              const double along = length * ((i + 0.5) / 800 - 0.5);
              sum += bilinear(source, x + 0.5 + along * std::cos(angle * degree),
                              y + 0.5 + along * std::sin(angle * degree), c);
            }
            return sum / 800;
          }) < (length <= 20 ? 0.2 : 2.5));
  }
}

TEST_CASE("blurs keep flat colours, and bring no colour out of transparent pixels") {
  const Frame cut_out = painted({70, 50}, floats_with_alpha, [](int x, int) {
    return x < 35 ? Rgba{0.2, 0.9, 0.4, 1} : Rgba{1, 0, 0, 0};
  });
  const Passes passes = {{"depth", grey_pass(cut_out.size, [](int, int) { return 100; })}};
  for (const char* filter :
       {"gaussian_blur:sigma=5", "radial_blur:radius=20", "radial_blur:radius=700",
        "directional_blur:length=40", "edge_blur:start=0", "depth_of_field", "resize:scale=1.01",
        "lens_distortion", "chromatic_aberration", "sharpen", "pixelate"}) {
    CAPTURE(filter);
    const Frame result = through(filter, cut_out, passes);
    for (int x = 28; x < 42; ++x) {
      const Rgba seen = pixel(result, x, 5);
      if (seen[3] > 0.01) REQUIRE(std::abs(seen[0] - 0.2) + std::abs(seen[1] - 0.9) < 0.002);
    }
    const Frame plain = through(filter, flat({70, 50}, grey(0.8)), passes);
    CHECK(worst_difference(plain, flat(plain.size, grey(0.8))) < 0.02);
  }
}

TEST_CASE("edge_blur leaves the middle sharp and blurs the corners fully") {
  const Frame source = random_frame({80, 60}, floats, 1);
  const Frame result = through("edge_blur:sigma=4:start=0.5", source);
  CHECK(pixel(result, 45, 25) == pixel(source, 45, 25));
  CHECK(pixel(result, 0, 0)[0] == Approx(pixel(gaussian(source, 4), 0, 0)[0]).margin(0.01));
}

TEST_CASE("sharpen adds the difference from a Gaussian") {
  const Frame source = line_art({50, 40});
  const Frame soft = gaussian(source, 1.5);
  CHECK(worst_difference(through("sharpen:amount=2:sigma=1.5", source),
                         defined(source.size, [&](int x, int y, int c) {
                           return 3 * pixel(source, x, y)[c] - 2 * pixel(soft, x, y)[c];
                         })) < 0.5);
}

TEST_CASE("depth_of_field keeps the focus sharp and out of the blurred background") {
  const Frame source = defined({120, 40}, [](int x, int y, int c) {
    return x < 40 ? (c == 0) : c == 1 ? (x + y) % 2 : 0;
  });
  const Frame result =
      through("depth_of_field:focus=5:sigma=4", source,
              {{"depth", grey_pass(source.size, [](int x, int) { return x < 40 ? 5 : 1e6; })}});
  CHECK(pixel(result, 39, 20) == pixel(source, 39, 20));
  CHECK(pixel(result, 41, 20)[0] < 0.02);
  CHECK(pixel(result, 80, 20)[1] == Approx(0.5).margin(0.005));
}

TEST_CASE("bloom's gaussian mode adds a power of a blur") {
  const Frame source = line_art({60, 50});
  const Frame soft = gaussian(source, 3);
  CHECK(worst_difference(through("bloom:mode=gaussian:radius=12:power=2:intensity=0.5", source),
                         defined(source.size, [&](int x, int y, int c) {
                           return pixel(source, x, y)[c] + 0.5 * std::pow(pixel(soft, x, y)[c], 2);
                         })) < 1);
}

TEST_CASE("bloom spreads what is above the threshold, and nothing else") {
  const auto spot = [](double brightness) {
    return through("bloom:radius=16:intensity=1:glow_only=true", defined({256, 256}, [&](int x, int y, int) {
                     return std::abs(x - 128) < 2 && std::abs(y - 128) < 2 ? brightness : 0.3;
                   }));
  };
  CHECK(mean(spot(1)) * 256 * 256 == Approx(9).epsilon(0.01));
  CHECK(mean(spot(3)) * 256 * 256 == Approx(81).epsilon(0.01));
  CHECK(mean(spot(0.39)) == 0);
}

TEST_CASE("bloom is steady as a highlight moves by a pixel") {
  const auto glow = [](int shift) {
    return through("bloom:glow_only=true", defined({320, 200}, [&](int x, int y, int) {
                     return std::abs(x - 150 - shift) < 4 && std::abs(y - 100) < 4;
                   }));
  };
  const Frame first = glow(0);
  for (int shift = 1; shift < 9; ++shift) {
    const Frame moved = glow(shift);
    for (int x = 60; x < 240; ++x) {
      REQUIRE(pixel(moved, x + shift, 100)[0] ==
              Approx(pixel(first, x, 100)[0]).epsilon(0.03).margin(0.3 / 255));
    }
  }
}

TEST_CASE("bloom is alike for horizontal and vertical lines, and at every resolution") {
  const auto glow = [](int scale, bool vertical) {
    const Frame line = defined({200 * scale, 200 * scale},
                               [&](int x, int y, int) { return (vertical ? x : y) / scale / 4 == 25; });
    return Renderer(Look({.filters = {"bloom:glow_only=true"}}), {.pixel_scale = scale * 2 / 3.0})
        .render(line, floats);
  };
  const Frame across = glow(1, false);
  const Frame down = glow(1, true);
  const Frame large = glow(3, true);
  for (int i = 0; i < 200; ++i) {
    REQUIRE(pixel(across, 70, i)[0] == Approx(pixel(down, i, 70)[0]).margin(1e-5));
    REQUIRE(pixel(large, 3 * i + 1, 70)[0] == Approx(pixel(down, i, 70)[0]).epsilon(0.1).margin(1.0 / 255));
  }
}

}  // namespace halation::test
