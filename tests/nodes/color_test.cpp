#include <fmt/core.h>

#include <set>

#include "support/catch.h"
#include "support/looks.h"
#include "support/scratch.h"

namespace halation::test {
namespace {

const Frame& colors() {
  static const Frame frame = random_frame({67, 41}, PixelFormat::rgb(), 1);
  return frame;
}

void check_each_pixel(const std::string& filter, const std::function<double(const Rgba&, int c)>& expected) {
  CAPTURE(filter);
  CHECK(worst_difference(through(filter, colors()), defined(colors().size, [&](int x, int y, int c) {
                           return expected(pixel(colors(), x, y), c);
                         })) < 0.02);
}

std::set<Rgba> distinct(const Frame& frame) {
  std::set<Rgba> seen;
  for (int y = 0; y < frame.size.height; ++y) {
    for (int x = 0; x < frame.size.width; ++x) seen.insert(pixel(frame, x, y));
  }
  return seen;
}

}  // namespace

TEST_CASE("luminance, color_correct, tone_map and quantize follow their formulas") {
  check_each_pixel("luminance", [](const Rgba& p, int) { return luma_of(p); });
  check_each_pixel("luminance:weights=0.3,0.59,0.11",
                   [](const Rgba& p, int) { return 0.3 * p[0] + 0.59 * p[1] + 0.11 * p[2]; });
  check_each_pixel("color_correct", [](const Rgba& p, int c) { return p[c]; });
  check_each_pixel("color_correct:exposure=-1.5",
                   [](const Rgba& p, int c) { return display(linear(p[c]) * std::exp2(-1.5)); });
  check_each_pixel("color_correct:lift=0.1:gain=1,0.8,0.6:gamma=1.7:contrast=1.2", [](const Rgba& p, int c) {
    return (std::pow(mix(0.1, 1 - 0.2 * c, p[c]), 1 / 1.7) - 0.5) * 1.2 + 0.5;
  });
  check_each_pixel("color_correct:saturation=0.3",
                   [](const Rgba& p, int c) { return mix(luma_of(p), p[c], 0.3); });
  check_each_pixel("tone_map:exposure=2", [](const Rgba& p, int c) {
    const double x = linear(p[c]) * 4;
    return display(unit(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)));
  });
  check_each_pixel("tone_map:curve=reinhard:white=2", [](const Rgba& p, int c) {
    return display(linear(p[c]) * (1 + linear(p[c]) / 4) / (1 + linear(p[c])));
  });
  check_each_pixel("quantize:bits=3", [](const Rgba& p, int c) { return std::round(p[c] * 7) / 7; });
  check_each_pixel("quantize:palette=#000000,#ff0000",
                   [](const Rgba& p, int c) { return c == 0 && p[0] > 0.5; });
}

TEST_CASE("the psx dither is the console's, for every level at every place") {
  constexpr int matrix[4][4] = {{-4, 0, -3, 1}, {2, -2, 3, -1}, {-3, 1, -4, 0}, {3, -1, 2, -2}};
  const Frame ramp =
      painted({1024, 4}, PixelFormat::rgb(), [](int x, int) { return grey((x >> 2) / 255.0); });
  CHECK(
      worst_difference(through("dither:matrix=psx:bits=5", ramp), defined(ramp.size, [&](int x, int y, int) {
                         return (std::clamp(x / 4 + matrix[y][x % 4], 0, 255) >> 3) / 31.0;
                       })) < 1e-4);
}

TEST_CASE("every dither keeps the mean and uses only its levels") {
  for (const char* matrix : {"bayer2", "bayer4", "bayer8", "bayer16", "blue_noise", "floyd_steinberg"}) {
    for (const double level : {0.0, 0.25, 0.75, 1.0}) {
      for (const char* target : {"bits=1", "palette=#000000,#ffffff"}) {
        CAPTURE(matrix, level, target);
        const Frame result =
            through(fmt::format("dither:matrix={}:{}", matrix, target), flat({64, 64}, grey(level)));
        CHECK(mean(result) == Approx(level).margin(0.01));
        for (const Rgba& color : distinct(result)) CHECK((color == grey(0) || color == grey(1)));
      }
    }
  }
}

TEST_CASE("Bayer fills in its order, and blue noise has no clumps") {
  const Frame bayer = through("dither:matrix=bayer2:bits=1:size=2", flat({4, 4}, grey(0.5)));
  CHECK(std::vector{pixel(bayer, 1, 1)[0], pixel(bayer, 2, 1)[0], pixel(bayer, 1, 2)[0],
                    pixel(bayer, 2, 2)[0]} == std::vector<double>{0, 1, 1, 0});
  // White noise would vary by about 0.07 after this blur.
  const Frame smooth = through("gaussian_blur:sigma=2",
                               through("dither:matrix=blue_noise:bits=1", flat({128, 128}, grey(0.3))));
  double variance = 0;
  for (int i = 0; i < 64 * 64; ++i)
    variance += std::pow(pixel(smooth, 32 + i % 64, 32 + i / 64)[0] - 0.3, 2) / (64 * 64);
  CHECK(std::sqrt(variance) < 0.015);
}

TEST_CASE("error diffusion is Floyd and Steinberg's") {
  const Size size = {23, 9};
  const Frame source = random_frame(size, floats, 3);
  std::vector<std::vector<double>> error(size.height + 1, std::vector<double>(size.width + 2));
  const Frame expected = painted(size, floats, [&](int x, int y) {
    const double wanted = pixel(source, x, y)[0] + error[y][x + 1];
    const double chosen = std::round(unit(wanted) * 3) / 3;
    error[y][x + 2] += (wanted - chosen) * 7 / 16;
    for (int i = 0; i < 3; ++i) error[y + 1][x + i] += (wanted - chosen) * std::array{3, 5, 1}[i] / 16;
    return grey(chosen);
  });
  CHECK(worst_difference(
            through("expression:rgb=source.r", through("dither:matrix=floyd_steinberg:bits=2", source)),
            expected) < 1e-3);
}

TEST_CASE("procedural grain is seeded, even, and new every frame") {
  const Frame source = flat({128, 128}, grey(0.5));
  const auto grain = [&](const char* filter, std::uint64_t seed, int frame) {
    return Renderer(Look({.filters = {filter}}), {.seed = seed}).render(source, floats, {}, {frame, 0});
  };
  const Frame first = grain("grain:amount=0.2", 1, 0);
  CHECK(mean(first) == Approx(0.5).margin(0.003));
  CHECK(worst_difference(first, source) == Approx(0.2 * 255).epsilon(0.01));
  CHECK(pixel(first, 3, 3)[0] == pixel(first, 3, 3)[2]);
  CHECK(identical(first, grain("grain:amount=0.2", 1, 0)));
  CHECK_FALSE(identical(first, grain("grain:amount=0.2", 1, 1)));
  CHECK_FALSE(identical(first, grain("grain:amount=0.2", 1 + (std::uint64_t{1} << 60), 0)));
  CHECK(identical(grain("grain:offset=3", 1, 0), grain("grain:offset=3", 1, 9)));
  const Frame coarse = grain("grain:color=true:size=4", 1, 0);
  CHECK(pixel(coarse, 4, 4) == pixel(coarse, 7, 7));
  CHECK(pixel(coarse, 4, 4)[0] != pixel(coarse, 4, 4)[2]);
}

TEST_CASE("grain is white noise: no row, column, neighbour or frame tells of another") {
  const Frame source = flat({400, 400}, grey(0));
  const auto frame = [&](int number) {
    return through("grain:amount=1:color=true", source, {}, {number, 0});
  };
  const Frame first = frame(0);
  const Frame second = frame(1);
  // Even noise from -1 to 1 has a variance of 1/3. The limits are five standard deviations.
  const auto mean_of = [](int count, const std::function<double(int)>& value) {
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += value(i);
    return sum / count;
  };
  for (int line = 0; line < 400; ++line) {
    REQUIRE(std::abs(mean_of(400, [&](int i) { return pixel(first, i, line)[0]; })) < 0.145);
    REQUIRE(std::abs(mean_of(400, [&](int i) { return pixel(first, line, i)[0]; })) < 0.145);
  }
  const auto correlation = [&](const Frame& other, int dx, int dy, int channel) {
    return 3 * mean_of(390 * 390, [&](int i) {
             return pixel(first, i % 390, i / 390)[0] * pixel(other, i % 390 + dx, i / 390 + dy)[channel];
           });
  };
  CHECK(correlation(first, 0, 0, 0) == Approx(1).margin(0.013));
  CHECK(std::abs(correlation(first, 0, 0, 1)) < 0.013);
  CHECK(std::abs(correlation(second, 0, 0, 0)) < 0.013);
  for (const auto& [dx, dy] : {std::pair(1, 0), {0, 1}, {1, 1}, {2, 0}, {0, 2}, {8, 0}})
    CHECK(std::abs(correlation(first, dx, dy, 0)) < 0.013);
}

TEST_CASE("grain from a texture tiles and multiplies") {
  const Frame noise = random_frame({8, 8}, floats, 2);
  const Frame result =
      through("grain:mode=multiply:amount=0.5:tiles=3:offset=0.37", colors(), {{"noise", noise}});
  CHECK(worst_difference(result, defined(colors().size, [&](int x, int y, int c) {
                           const double n = bilinear(noise, ((x + 0.5) / 67 * 3 + 0.37) * 8,
                                                     ((y + 0.5) / 41 * 3 + 0.37) * 8, 0, true);
                           return pixel(colors(), x, y)[c] * unit(0.5 + n);
                         })) < 0.02);
}

TEST_CASE("vignette fades by distance, flickers, and takes a texture") {
  const Frame result = through("vignette:reach=0.8:power=2.3:flicker=0.25:flicker_speed=3:phase=0.4",
                               colors(), {{"vignette", flat({5, 5}, grey(0.5))}}, {0, 1.2});
  CHECK(worst_difference(result, defined(colors().size, [&](int x, int y, int c) {
                           const double distance = std::hypot((x + 0.5) / 67 - 0.5, (y + 0.5) / 41 - 0.5);
                           const double fade =
                               unit(0.8 - distance + 0.25 * std::abs(std::cos(0.4 + 1.2 * 3 / 2)));
                           return pixel(colors(), x, y)[c] * std::pow(fade, 2.3) * 0.5;
                         })) < 0.02);
}

TEST_CASE("lut interpolates 1D, 3D and shaped tables") {
  const Scratch scratch;
  const auto with = [&](const std::string& text) {
    return "lut:file=" + scratch.write("t.cube", text).string();
  };
  std::string cube;
  for (int i = 0; i < 27; ++i)
    cube += fmt::format("{} {} {}\n", std::floor(i / 9.0) * 0.5, 1 - i % 3 * 0.5, (i % 3 + i / 3 % 3) * 0.25);
  const auto mixing = [](const Rgba& p, int c) { return std::array{p[2], 1 - p[0], (p[0] + p[1]) / 2}[c]; };
  check_each_pixel(with("TITLE \"a\"\r\n# note\r\nLUT_3D_SIZE 3\r\n" + cube), mixing);
  check_each_pixel(with("LUT_1D_SIZE 3\nDOMAIN_MAX 2 2 2\n0 0 0\n0.5 1 0\n1 1 1\n"),
                   [](const Rgba& p, int c) {
                     return p[c] * std::array{0.5, 1.0, 0.0}[c];
                   });
  check_each_pixel(with("LUT_1D_SIZE 2\nLUT_3D_SIZE 3\nLUT_3D_INPUT_RANGE 0 4\n0 0 0\n2 2 2\n" + cube),
                   [&](const Rgba& p, int c) {
                     return mixing({p[0] / 2, p[1] / 2, p[2] / 2, 1}, c);
                   });
  // Only the white corner is lit: tetrahedra give the least channel, where trilinear would give the product.
  check_each_pixel(with("LUT_3D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n1 1 1\n"),
                   [](const Rgba& p, int) {
                     return std::min({p[0], p[1], p[2]});
                   });

  for (const auto& [text, message] :
       {std::pair("LUT_3D_SIZE 2\n0 0 0\n0 x 0\n", "line 3: 'x' is not a number"),
        {"LUT_3D_SIZE 2\n0 0 0\n", "1 of 8 rows"},
        {"LUT_3D_SIZE 9999\n", "2 to 129"},
        {"LUT_1D_SIZE 2\n0 0\n", "line 2: expected 3"},
        {"LUT3D_SIZE 2\n", "'LUT_3D_SIZE'?"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1\n", "line 4: more than"},
        {"", "Is it a .cube"}}) {
    CHECK_THROWS_WITH(through(with(text), colors()), mentions("t.cube") && mentions(message));
  }
}

TEST_CASE("palettes load from .hex, .gpl and pictures alike") {
  const Scratch scratch;
  Frame expected = through("quantize:palette=#102030,#ff8000", colors());
  const auto with = [&](const char* name, const char* text) {
    return through("quantize:palette=" + scratch.write(name, text).string(), colors());
  };
  CHECK(
      identical(with("a.hex", "\xEF\xBB\xBF# two colours\r\n102030\r\n\r\n#FF8000 ; orange\r\n"), expected));
  CHECK(
      identical(with("a.gpl", "GIMP Palette\nName: Two\nColumns: 0\n#\n 16  32  48\tnavy blue\n255 128 0\n"),
                expected));
  CHECK(identical(with("a.txt", ";paint.net Palette File\r\nFF102030\r\nFFff8000\r\n"), expected));
  CHECK(identical(with("short.hex", "#colours\n#123\n#f80\n"), with("long.hex", "112233\nff8800\n")));
  CHECK_THROWS_WITH(with("slip.hex", "#102030\n#ff8O00\n"), mentions("line 2: '#ff8O00'"));
  const Look pictured(
      {.filters = {"quantize:palette=a.png"}, .read_picture = [&](const auto&) { return expected; }});
  CHECK(identical(Renderer(pictured).render(colors(), floats), expected));
  CHECK_THROWS_WITH(with("b.hex", "102030\nff80\n"), mentions("b.hex, line 2: 'ff80'"));
  CHECK_THROWS_WITH(with("b.gpl", "GIMP Palette\n1 2 300\n"), mentions("b.gpl, line 2"));
  CHECK_THROWS_WITH(with("c.hex", "\n"), mentions("no colours"));
}

}  // namespace halation::test
