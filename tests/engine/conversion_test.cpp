#include "support/catch.h"
#include "support/looks.h"

namespace halation::test {
namespace {

PixelFormat yuv(int shift_x, int shift_y, int bits = 8) {
  return {.model = ColorModel::yuv,
          .type = bits > 8 ? SampleType::u16 : SampleType::u8,
          .bits = bits,
          .chroma_shift_x = shift_x,
          .chroma_shift_y = shift_y};
}

}  // namespace

TEST_CASE("every layout survives floats and back, at any width") {
  for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::f32}) {
    for (const PixelFormat& format : {PixelFormat::rgb(type), PixelFormat::rgb(type, true),
                                      PixelFormat::grey(type), PixelFormat::grey(type, true)}) {
      for (const int width : {1, 7, 16, 17, 33, 1100}) {
        const Frame frame = random_frame({width, 3}, format, width);
        const Frame wide = convert(frame, floats_with_alpha);
        CAPTURE(int(type), format.channels(), width);
        CHECK(worst_difference(frame, wide) < 1e-4);
        CHECK(worst_difference(frame, convert(wide, format)) < 1e-4);
      }
    }
  }
}

TEST_CASE("packing rounds, clamps and stays inside its rows") {
  for (int width = 1; width < 70; ++width) {
    const Frame source = defined({width, 2}, [](int x, int, int c) {
      return c == 0 ? -1 : c == 1 ? 2 : (x + 0.6) / 255;
    });
    std::vector<std::uint8_t> memory(2 * (3 * width + 5), 77);
    const Frame target{source.size, PixelFormat::rgb(), {{{memory.data(), 3 * width + 5}}}};
    Renderer().render_into(source, target);
    for (int y = 0; y < 2; ++y) {
      const std::uint8_t* const last = target.row(y) + 3 * (width - 1);
      REQUIRE(std::vector<int>(last, last + 8) == std::vector{0, 255, width, 77, 77, 77, 77, 77});
    }
  }
}

TEST_CASE("YUV has the standards' codes") {
  const auto codes = [](YuvMatrix matrix, bool full_range) {
    PixelFormat format = yuv(1, 1);
    format.matrix = matrix;
    format.full_range = full_range;
    const Frame frame = convert(flat({5, 3}, {1, 0, 0, 1}), format);
    return std::vector<int>{frame.row(2)[4], frame.row(1, 1)[2], frame.row(1, 2)[2]};
  };
  CHECK(codes(YuvMatrix::bt709, false) == std::vector{63, 102, 240});
  CHECK(codes(YuvMatrix::bt601, false) == std::vector{81, 90, 240});
  CHECK(codes(YuvMatrix::bt2020, false) == std::vector{74, 97, 240});
  CHECK(codes(YuvMatrix::bt601, true) == std::vector{76, 85, 255});
}

TEST_CASE("smooth colour passes through YUV in place, whatever the siting") {
  const Frame ramp = defined({41, 31}, [](int x, int y, int c) {
    return c == 0 ? x / 50.0 : c == 1 ? 0.5 : y / 40.0;
  });
  for (PixelFormat format : {yuv(0, 0, 12), yuv(1, 0, 12), yuv(1, 1, 12)}) {
    for (const ChromaSiting siting : {ChromaSiting::left, ChromaSiting::center, ChromaSiting::top_left}) {
      format.siting = siting;
      const Frame back = convert(convert(ramp, format), floats);
      for (const int x : {20, 21}) {
        for (int c = 0; c < 3; ++c)
          CHECK(pixel(back, x, x - 5)[c] == Approx(pixel(ramp, x, x - 5)[c]).margin(0.001));
      }
    }
  }
}

TEST_CASE("a plain conversion to the same YUV format keeps every sample") {
  const Frame frame = random_frame({33, 17}, yuv(1, 1), 1);
  CHECK(identical(Renderer().render(frame, frame.format), frame));
}

TEST_CASE("linear light is encoded, and keeps values above white") {
  PixelFormat format = floats;
  format.transfer = Transfer::linear;
  const Frame frame = flat({3, 3}, {0.001, 0.18, 40, 1}, format);
  const Frame shown = convert(frame, floats);
  CHECK(worst_difference(shown, mapped(frame, [](double v, int) { return display(v); })) < 0.01);
  CHECK(pixel(convert(shown, format), 1, 1)[2] == Approx(40));
}

TEST_CASE("HDR keeps midtones and bends highlights below white") {
  const auto shown = [](Transfer transfer, double signal) {
    PixelFormat format = floats;
    format.transfer = transfer;
    format.primaries = Primaries::bt2020;
    return pixel(convert(flat({1, 1}, grey(signal), format), floats), 0, 0)[1];
  };
  // BT.2408: an 18% grey card is 38% in both, at 26 nits; reference white is 58% PQ and 75% HLG.
  CHECK(linear(shown(Transfer::pq, 0.38)) == Approx(26 / 203.0).epsilon(0.03));
  CHECK(linear(shown(Transfer::hlg, 0.38)) == Approx(26 / 203.0).epsilon(0.03));
  CHECK(shown(Transfer::pq, 0.58) == Approx(shown(Transfer::hlg, 0.75)).margin(0.005));
  CHECK(shown(Transfer::pq, 0.58) > 0.85);
  CHECK(shown(Transfer::pq, 0.7) < shown(Transfer::pq, 0.8));
  CHECK(shown(Transfer::pq, 1) <= 1);
  CHECK(shown(Transfer::pq, 0) == 0);
}

TEST_CASE("NaN and infinity in an input or a pass do not spread") {
  const double poison = GENERATE(double(NAN), double(INFINITY), -double(INFINITY));
  const Frame frame =
      defined({64, 64}, [&](int x, int y, int) { return x == 30 && y == 30 ? poison : 0.25; });
  const Frame depth = grey_pass(frame.size, [&](int x, int y) { return x == 30 && y == 30 ? poison : 10; });
  for (const char* filter :
       {"gaussian_blur:sigma=6", "bloom", "radial_blur", "depth_of_field:focus=3", "fog:start=20"}) {
    const Frame result = through(filter, frame, {{"depth", depth}});
    CAPTURE(filter);
    CHECK(std::isfinite(mean(result)));
    CHECK(pixel(result, 36, 33)[0] == Approx(0.25).margin(0.01));
  }
}

TEST_CASE("without alpha in the output, a transparent picture shows over black") {
  CHECK(pixel(convert(flat({2, 2}, {1, 0.5, 0, 0.5}, floats_with_alpha), floats), 0, 0) ==
        Rgba{0.5, 0.25, 0, 1});
}

}  // namespace halation::test
