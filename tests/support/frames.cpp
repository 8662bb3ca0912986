#include "support/frames.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace halation::test {
namespace {

double white(const PixelFormat& format) {
  return format.type == SampleType::f32 ? 1 : (1 << format.bits) - 1;
}

void store(const Frame& frame, int plane, int y, int index, double value) {
  const long level = std::lround(std::clamp(value, 0.0, 1.0) * white(frame.format));
  if (frame.format.type == SampleType::u8) frame.row(y, plane)[index] = level;
  if (frame.format.type == SampleType::u16) frame.row<std::uint16_t>(y, plane)[index] = level;
  if (frame.format.type == SampleType::f32) frame.row<float>(y, plane)[index] = static_cast<float>(value);
}

double load(const Frame& frame, int y, int index) {
  if (frame.format.type == SampleType::f32) return frame.row<float>(y)[index];
  return (frame.format.type == SampleType::u8 ? frame.row(y)[index] : frame.row<std::uint16_t>(y)[index]) /
         white(frame.format);
}

}  // namespace

Frame painted(Size size, const PixelFormat& format, const std::function<Rgba(int, int)>& paint) {
  Frame frame = Frame::allocate(size, format);
  const int channels = format.channels();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Rgba color = paint(x, y);
      for (int c = 0; c < channels; ++c) {
        store(frame, 0, y, x * channels + c, color[format.alpha && c == channels - 1 ? 3 : c]);
      }
    }
  }
  return frame;
}

Frame random_frame(Size size, const PixelFormat& format, unsigned seed) {
  Frame frame = Frame::allocate(size, format);
  std::mt19937 random(seed);
  for (int plane = 0; plane < format.planes(); ++plane) {
    const int samples = static_cast<int>(frame.row_bytes(plane)) / format.sample_bytes();
    for (int y = 0; y < format.plane_size(size, plane).height; ++y) {
      for (int i = 0; i < samples; ++i) store(frame, plane, y, i, static_cast<double>(random()) / 0x1p32);
    }
  }
  return frame;
}

Rgba pixel(const Frame& frame, int x, int y) {
  const int channels = frame.format.channels();
  const int first = std::clamp(x, 0, frame.size.width - 1) * channels;
  y = std::clamp(y, 0, frame.size.height - 1);
  const int step = frame.format.model == ColorModel::grey ? 0 : 1;
  return {load(frame, y, first), load(frame, y, first + step), load(frame, y, first + 2 * step),
          frame.format.alpha ? load(frame, y, first + channels - 1) : 1};
}

double worst_difference(const Frame& a, const Frame& b) {
  if (a.size != b.size) return INFINITY;
  double worst = 0;
  for (int y = 0; y < a.size.height; ++y) {
    for (int x = 0; x < a.size.width; ++x) {
      const Rgba first = pixel(a, x, y);
      const Rgba second = pixel(b, x, y);
      for (int c = 0; c < 4; ++c) {
        const double difference = std::abs(first[c] - second[c]) * 255;
        worst = std::isnan(difference) ? INFINITY : std::max(worst, difference);
      }
    }
  }
  return worst;
}

}  // namespace halation::test
