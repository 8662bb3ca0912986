#include "compare/tile.h"

#include <algorithm>
#include <cstring>

#include "preset/renderer.h"

namespace halation {
namespace {

float white_of(const PixelFormat& format) {
  return format.type == SampleType::f32 ? 1 : float((1 << format.bits) - 1);
}

Rect widened(const Rect& area, int margin, Size size) {
  return Rect{area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin}.within(
      size);
}

Frame for_display(const Frame& frame, SampleType type) {
  const PixelFormat& format = frame.format;
  const bool ready = format.model != ColorModel::yuv && format.transfer == Transfer::display &&
                     format.primaries == Primaries::bt709 && format.bits == 8 * format.sample_bytes();
  return ready ? frame : convert(frame, PixelFormat::rgb(type, format.alpha));
}

/// Fills `count` values of each plane from the pixels that start at (x, y).
void load_span(const Frame& frame, int x, int y, int count, float white,
               const std::array<float*, 4>& planes) {
  const PixelFormat& format = frame.format;
  const float own = white_of(format);
  const float gain = white >= own ? white / own : 1;
  const float divisor = white >= own ? 1 : own;
  if (format.model == ColorModel::yuv) {
    for (int plane = 0; plane < format.planes(); ++plane) {
      const bool chroma = plane == 1 || plane == 2;
      const int shift = chroma ? format.chroma_shift_x : 0;
      const std::uint8_t* from = frame.row(chroma ? y >> format.chroma_shift_y : y, plane);
      metrics::widen(from + (x >> shift) * format.sample_bytes(), format.type, 1, (count + shift) >> shift,
                     gain, divisor, {planes[plane]});
      if (shift == 0) continue;
      for (int i = count - 1; i > 0; --i) planes[plane][i] = planes[plane][i / 2];
    }
  } else {
    const bool grey = format.model == ColorModel::grey;
    metrics::widen(frame.row(y) + x * format.pixel_bytes(), format.type, format.channels(), count, gain,
                   divisor, {planes[0], planes[grey ? 3 : 1], planes[2], planes[3]});
    for (int copy = 1; grey && copy < 3; ++copy) std::copy_n(planes[0], count, planes[copy]);
  }
  if (!format.alpha) std::fill_n(planes[3], count, white);
}

}  // namespace

FramePair FramePair::stored(const Frame& actual, const Frame& expected) {
  const auto is_linear = [](const PixelFormat& format) {
    return format.transfer == Transfer::linear && format.type == SampleType::f32;
  };
  const PixelFormat& a = actual.format;
  const PixelFormat& b = expected.format;
  if (a == b || (is_linear(a) && is_linear(b) && a.primaries == b.primaries)) return {actual, expected};
  return displayed(actual, expected);
}

FramePair FramePair::displayed(const Frame& actual, const Frame& expected) {
  const SampleType type = std::max(actual.format.type, expected.format.type);
  return {for_display(actual, type), for_display(expected, type)};
}

float FramePair::white() const {
  return white_of((actual.format.type > expected.format.type ? actual : expected).format);
}

bool FramePair::same_bytes(const Rect& area, int margin) const {
  const PixelFormat& format = actual.format;
  if (format != expected.format) return false;
  const Rect span = widened(area, margin, actual.size);
  for (int plane = 0; plane < format.planes(); ++plane) {
    const Size first = format.plane_size({span.x, span.y}, plane);
    const Size end = format.plane_size({span.x + span.width, span.y + span.height}, plane);
    const int offset = first.width * format.pixel_bytes();
    const int bytes = (end.width - first.width) * format.pixel_bytes();
    for (int y = first.height; y < end.height; ++y) {
      if (std::memcmp(actual.row(y, plane) + offset, expected.row(y, plane) + offset, bytes) != 0)
        return false;
    }
  }
  return true;
}

void Tile::load(const FramePair& pair, const Rect& area, int margin, float white,
                const std::optional<Frame>& mask) {
  const Size size = pair.actual.size;
  const Rect span = widened(area, margin, size);
  const int first = span.x - area.x;
  for (int row = -margin; row < area.height + margin; ++row) {
    const int y = std::clamp(area.y + row, 0, size.height - 1);
    std::array<float*, 4> a{};
    std::array<float*, 4> b{};
    for (int channel = 0; channel < 4; ++channel) {
      a[channel] = actual[channel].row(row) + first;
      b[channel] = expected[channel].row(row) + first;
    }
    load_span(pair.actual, span.x, y, span.width, white, a);
    load_span(pair.expected, span.x, y, span.width, white, b);
    for (int x = 0; mask && x < span.width; ++x) {
      if (mask->row(y)[span.x + x] != 0) continue;
      for (int channel = 0; channel < 4; ++channel) a[channel][x] = b[channel][x];
    }
    for (int channel = 0; channel < 4; ++channel) {
      for (float* values : {a[channel], b[channel]}) {
        std::fill(values - first - margin, values, values[0]);
        std::fill(values + span.width, values - first + area.width + margin, values[span.width - 1]);
      }
    }
  }
}

void Tile::count(const Rect& area, const Rect& region, const std::optional<Frame>& mask) {
  const Rect part = Rect{region.x - area.x, region.y - area.y, region.width, region.height}.within(
      {area.width, area.height});
  std::fill(counted.row(0), counted.row(area.height), 0.0F);
  for (int y = part.y; y < part.y + part.height; ++y) {
    if (mask) {
      std::copy_n(mask->row(area.y + y) + area.x + part.x, part.width, counted.row(y) + part.x);
    } else {
      std::fill_n(counted.row(y) + part.x, part.width, 1.0F);
    }
  }
}

}  // namespace halation
