#include "compare/measure.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "compare/comparison.h"
#include "compare/definitions.h"
#include "compare/hash_file.h"
#include "compare/heat_map.h"
#include "halation/error.h"
#include "kernels/simd.h"
#include "support/catch.h"
#include "support/frames.h"

using namespace halation;
using namespace halation::test;

namespace {

const MeasureOptions everything{.ssim = true, .flip = true};

Frame copy_of(const Frame& frame) {
  Frame copy = Frame::allocate(frame.size, frame.format);
  for (int plane = 0; plane < frame.format.planes(); ++plane) {
    const int rows = frame.format.plane_size(frame.size, plane).height;
    std::memcpy(copy.row(0, plane), frame.row(0, plane), frame.row_bytes(plane) * rows);
  }
  return copy;
}

/// Gradients, hard edges and, from the seed, noise and specks of up to `noise`.
Frame scene(Size size, double noise, unsigned seed, const PixelFormat& format = PixelFormat::rgb()) {
  std::mt19937 random(seed);
  return painted(size, format, [&](int x, int y) {
    Rgba colour = {x % 97 / 96.0, (x / 9 + y / 7) % 2 * 0.8, y % 41 / 40.0, 1};
    for (int i = 0; i < 3; ++i) {
      const double shake = (random() % 1000 / 500.0 - 1) * noise * (random() % 20 == 0 ? 1 : 0.1);
      colour[i] = std::clamp(colour[i] + shake, 0.0, 1.0);
    }
    return colour;
  });
}

Result judge(const Frame& a, const Frame& b, const Criteria& criteria) {
  return compare_frames(lone_frame([&] { return a; }), lone_frame([&] { return b; }), criteria);
}

}  // namespace

TEST_CASE("One level in any one sample fails by default, and is located") {
  std::mt19937 random(1);
  for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::f32}) {
    for (const PixelFormat& format : {PixelFormat::grey(type), PixelFormat::grey(type, true),
                                      PixelFormat::rgb(type), PixelFormat::rgb(type, true)}) {
      for (const Size size : {Size{1, 1}, Size{17, 3}, Size{259, 67}}) {
        const Frame expected = random_frame(size, format, random());
        CHECK(judge(copy_of(expected), expected, {}).status == Status::passed);
        for (int channel = 0; channel < format.channels(); ++channel) {
          const int x = channel == 0 ? size.width - 1 : random() % size.width;
          const int y = channel == 0 ? size.height - 1 : random() % size.height;
          const Frame actual = copy_of(expected);
          actual.row(y)[x * format.pixel_bytes() + channel * format.sample_bytes()] ^= 1;
          const Result result = judge(actual, expected, {});
          REQUIRE(result.status == Status::different);
          CHECK(result.figures->differing == 1);
          CHECK(result.figures->worst_x == x);
          CHECK(result.figures->worst_y == y);
          if (type != SampleType::f32)
            CHECK(result.figures->max_difference == (type == SampleType::u8 ? 1 : 1 / 257.0));
        }
      }
    }
  }
}

TEST_CASE("One level of YUV fails even where the screen could not show it") {
  const PixelFormat format{.model = ColorModel::yuv, .chroma_shift_x = 1, .chroma_shift_y = 1};
  const Frame expected = Frame::allocate({259, 67}, format);
  for (int plane = 0; plane < 3; ++plane) {
    std::memset(expected.row(0, plane), 2,
                expected.row_bytes(plane) * format.plane_size({259, 67}, plane).height);
  }
  const Frame actual = copy_of(expected);
  actual.row(32, 2)[128] = 3;
  const Figures figures = measure(actual, expected);
  CHECK(figures.differing == 4);
  CHECK(figures.max_difference == 1);
  CHECK(figures.worst_x == 256);
  CHECK(figures.worst_y == 64);
  CHECK(figures.psnr() == Approx(10 * std::log10(255.0 * 255 * 259 * 67 * 1.5)));
}

TEST_CASE("The way a picture is stored is no difference") {
  const auto paint = [](int x, int y) {
    return Rgba{(x + y) % 256 / 255.0, (x + y) % 256 / 255.0, (x + y) % 256 / 255.0, 1};
  };
  const Frame plain = painted({300, 5}, PixelFormat::rgb(), paint);
  for (const PixelFormat& format :
       {PixelFormat::grey(), PixelFormat::rgb(SampleType::u8, true), PixelFormat::grey(SampleType::u16, true),
        PixelFormat::rgb(SampleType::f32)}) {
    const Frame other = painted(plain.size, format, paint);
    CHECK(measure(other, plain, everything) == measure(plain, plain, everything));
    if (format.type == SampleType::u8) CHECK(frame_hash(other) == frame_hash(plain));
  }
}

TEST_CASE("Linear pictures differ above white, and NaN differs from every number") {
  PixelFormat format = PixelFormat::rgb(SampleType::f32);
  format.transfer = Transfer::linear;
  const auto with = [&](float value) {
    Frame frame = random_frame({9, 9}, format, 3);
    frame.row<float>(4)[7] = value;
    return frame;
  };
  constexpr float infinity = std::numeric_limits<float>::infinity();
  CHECK(measure(with(5), with(7)).max_difference == 510);
  CHECK(measure(with(NAN), with(-NAN)).differing == 0);
  for (const float odd : {NAN, infinity, -infinity}) {
    CHECK(judge(with(odd), with(0), {.tolerance = {.max_difference = 1000}}).failed());
    CHECK(judge(with(odd), with(0), {.tolerance = {.min_psnr = 1}}).failed());
  }
}

TEST_CASE("PSNR, SSIM and FLIP follow their definitions") {
  const auto [size, noise] =
      GENERATE(table<Size, double>({{{270, 12}, 0.05}, {{24, 70}, 1.0}, {{3, 2}, 0.3}}));
  const Frame expected = scene(size, 0, 0);
  const Frame actual = scene(size, noise, 1);
  const Figures figures = measure(actual, expected, everything);
  CHECK(figures.psnr() == Approx(defined_psnr(actual, expected)).margin(1e-4).epsilon(0));
  CHECK(*figures.ssim == Approx(defined_ssim(actual, expected)).margin(1e-5).epsilon(0));
  CHECK(*figures.flip == Approx(defined_flip(actual, expected)).margin(1e-5).epsilon(0));
}

TEST_CASE("FLIP is one between green and blue, and sees alpha") {
  const auto flat = [](Rgba colour) {
    return painted({30, 30}, PixelFormat::rgb(SampleType::u8, true), [&](int, int) { return colour; });
  };
  CHECK(*measure(flat({0, 1, 0, 1}), flat({0, 0, 1, 1}), everything).flip == Approx(1).margin(1e-4));
  CHECK(*measure(flat({0, 0, 0, 1}), flat({0, 0, 0, 0}), everything).flip > 0.9);
  CHECK(*measure(flat({0, 0, 0, 1}), flat({0, 0, 0, 0}), everything).ssim < 0.8);
}

TEST_CASE("Tiles that are skipped as equal change no figure") {
  const Frame expected = scene({530, 140}, 0.2, 1);
  const Frame actual = copy_of(expected);
  actual.row(62)[3 * 254] ^= 128;
  // No tile of frames in two formats is skipped.
  const Frame unskipped = painted(actual.size, PixelFormat::rgb(SampleType::u8, true),
                                  [&](int x, int y) { return pixel(actual, x, y); });
  CHECK(measure(actual, expected, everything) == measure(unskipped, expected, everything));
}

TEST_CASE("Figures, heat maps and hashes are the same on every target and thread count") {
  const Frame expected = scene({300, 70}, 0.1, 1, PixelFormat::rgb(SampleType::u16));
  const Frame actual = random_frame(expected.size, PixelFormat::rgb(SampleType::u8, true), 2);
  const Figures figures = measure(actual, expected, everything);
  const Frame heat = heat_map({actual, expected, everything});
  for (const std::string& target : simd_targets()) {
    select_simd(target);
    for (const int threads : {1, 2, 7}) {
      CAPTURE(target, threads);
      const tbb::global_control control(tbb::global_control::max_allowed_parallelism, threads);
      tbb::task_arena(threads).execute([&] {
        CHECK(measure(actual, expected, everything) == figures);
        CHECK(identical(heat_map({actual, expected, everything}), heat));
      });
    }
  }
  select_simd("best");
}

TEST_CASE("Stored hashes stay valid") {
  const Frame frame = painted({4, 2}, PixelFormat::rgb(), [](int x, int y) {
    return Rgba{x / 3.0, 1.0 * y, 0, 1};
  });
  CHECK(frame_hash(frame) == "4x2 b7a74a28c282a918");
}

TEST_CASE("Each tolerance passes at its limit and fails just outside it") {
  const Frame expected = scene({60, 40}, 0, 0);
  const Frame actual = scene({60, 40}, 0.03, 1);
  const Figures figures = measure(actual, expected, everything);
  const auto [member, figure, stricter] =
      GENERATE_COPY(table<std::optional<double> Tolerance::*, double, double>({
          {&Tolerance::max_difference, figures.max_difference, -1e-6},
          {&Tolerance::max_pixels, double(figures.differing), -1},
          {&Tolerance::max_percent, figures.percent(), -1e-9},
          {&Tolerance::min_psnr, figures.psnr(), 1e-9},
          {&Tolerance::min_ssim, *figures.ssim, 1e-9},
          {&Tolerance::max_flip, *figures.flip, -1e-9},
          {&Tolerance::threshold, figures.max_difference, -1e-3},
      }));
  Criteria criteria;
  criteria.tolerance.*member = figure;
  CHECK(judge(actual, expected, criteria).status == Status::passed);
  criteria.tolerance.*member = figure + stricter;
  CHECK(judge(actual, expected, criteria).status == Status::different);
  CHECK(judge(actual, expected, {.tolerance = {.max_difference = 255, .max_pixels = 1}}).failed());
}

TEST_CASE("Ignored pixels reach no figure") {
  const Frame expected = scene({40, 30}, 0, 0);
  const Frame actual = copy_of(expected);
  for (int y = 10; y < 20; ++y) std::memset(actual.row(y) + 3 * 5, 255, 3 * 10);
  Criteria criteria{.ignored = {{{5, 10, 10, 10}}}, .ssim = true, .flip = true};
  CHECK(judge(actual, expected, criteria).figures == Figures{.pixels = 1100, .ssim = 1, .flip = 0});

  const Frame nudged = copy_of(expected);
  nudged.row(15)[3 * 15] ^= 4;
  actual.row(15)[3 * 15] ^= 4;
  CHECK(judge(actual, expected, criteria).figures->differing == 1);
  CHECK(judge(actual, expected, criteria).figures == judge(nudged, expected, criteria).figures);

  criteria.ignored.rectangles = {{-5, -5, 100, 100}};
  CHECK_THROWS_AS(judge(actual, expected, criteria), UsageError);
}

TEST_CASE("A heat map colours a single level, and nothing else") {
  const Frame expected = scene({20, 20}, 0, 0);
  const Frame actual = copy_of(expected);
  actual.row(3)[3 * 7] ^= 1;
  const Frame heat = heat_map({actual, expected});
  for (int y = 0; y < 20; ++y) {
    for (int x = 0; x < 20; ++x) {
      const Rgba colour = pixel(heat, x, y);
      REQUIRE((x == 7 && y == 3 ? colour[2] - colour[1] > 0.5 : colour[2] == colour[1]));
    }
  }
}
