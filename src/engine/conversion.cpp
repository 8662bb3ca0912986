#include "engine/conversion.h"

#include <cfloat>

#include "engine/byte_filter.h"

namespace halation {
namespace {

/// How a YUV format codes luma (0..1) and chroma (-0.5..0.5) as fractions of its largest sample.
struct YuvCoding {
  explicit YuvCoding(const PixelFormat& format) {
    constexpr double weights[][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
    red = weights[static_cast<int>(format.matrix)][0];
    blue = weights[static_cast<int>(format.matrix)][1];
    green = 1 - red - blue;
    const double level = double(1 << (format.bits - 8)) / ((1 << format.bits) - 1);
    black = format.full_range ? 0 : 16 * level;
    luma_range = format.full_range ? 1 : 219 * level;
    chroma_range = format.full_range ? 1 : 224 * level;
    neutral = 128 * level;
  }

  double red, green, blue, black, luma_range, chroma_range, neutral;
};

AxisMap chroma_up(int size, int shift, bool centered) {
  if (shift == 0) return AxisMap::identity(size);
  return centered ? AxisMap{size, 2, 1, {-1, 0}, {0.25F, 0.75F, 0.75F, 0.25F}}
                  : AxisMap{size, 2, 1, {0, 0}, {1, 0, 0.5F, 0.5F}};
}

AxisMap chroma_down(int size, int shift, bool centered) {
  if (shift == 0) return AxisMap::identity(size);
  return centered ? AxisMap{(size + 1) / 2, 2, 2, {0}, {0.5F, 0.5F}}
                  : AxisMap{(size + 1) / 2, 4, 2, {-1}, {0.25F, 0.5F, 0.25F, 0}};
}

Value resample_chroma(Graph& graph, const Channel& chroma, Size frame, const PixelFormat& format,
                      AxisMap (*map)(int, int, bool)) {
  return resample(graph, chroma,
                  map(frame.width, format.chroma_shift_x, format.siting == ChromaSiting::center),
                  map(frame.height, format.chroma_shift_y, format.siting != ChromaSiting::top_left))
      .value;
}

Value unpack_channel(Graph& graph, int source, const PixelFormat& format, int channel) {
  const bool planar = format.model == ColorModel::yuv;
  return graph.unpack({source, planar ? channel : 0, SampleLayout::of(format, planar ? 0 : channel)});
}

Color to_bt709(const Color& linear, Primaries primaries) {
  if (primaries == Primaries::bt2020) {
    return {dot(linear, {1.660491, -0.587641, -0.072850}), dot(linear, {-0.124550, 1.132900, -0.008349}),
            dot(linear, {-0.018151, -0.100579, 1.118730})};
  }
  if (primaries == Primaries::display_p3) {
    return {dot(linear, {1.224940, -0.224940, 0}), dot(linear, {-0.042057, 1.042057, 0}),
            dot(linear, {-0.019638, -0.078636, 1.098274})};
  }
  return linear;
}

/// Light on a 1000-nit display, by BT.2100, with the reference white of BT.2408 (203 nits) at 1.
Color hdr_light(const Color& signal, Transfer transfer) {
  if (transfer == Transfer::pq) {
    const Color root = pow(signal, 1 / 78.84375);
    return pow((root - 0.8359375) / (18.8515625 - root * 18.6875), 1 / 0.1593017578125) * (10000 / 203.0);
  }
  const Color scene = each(
      [](Value v) {
        return select(v <= 0.5, square(v) / 3, (exp((v - 0.55991073) / 0.17883277) + 0.28466892) / 12);
      },
      signal);
  return scene * (pow(dot(scene, {0.2627, 0.6780, 0.0593}), 0.2) * (1000 / 203.0));
}

/// Leaves shadows and midtones alone and bends the rest toward white. Scaling all channels alike keeps the
/// hue.
Color compress_highlights(const Color& light) {
  constexpr double knee = 0.5;
  const Value peak = max(brightest(light), knee);
  const Value over = peak - knee;
  return light * ((knee + over * (1 - knee) / (over + (1 - knee))) / peak);
}

}  // namespace

Value finite(Value value, double largest) {
  return select(abs(value) <= FLT_MAX, value, ((value > 0) - (value < 0)) * largest);
}

Picture unpack_data(Graph& graph, int source, Size size, const PixelFormat& format) {
  const auto channel = [&](int index) { return unpack_channel(graph, source, format, index); };
  Picture picture{size, channel(0)};
  if (format.model == ColorModel::rgb) picture.rgb = {picture.rgb.r, channel(1), channel(2)};
  if (format.model == ColorModel::yuv) {
    const YuvCoding coding(format);
    const auto difference = [&](int index, double weight) {
      const Value centered = (channel(index) - coding.neutral) * (2 * (1 - weight) / coding.chroma_range);
      return resample_chroma(graph, {centered, format.plane_size(size, index)}, size, format, chroma_up);
    };
    const Value y = picture.rgb.r * (1 / coding.luma_range) - coding.black / coding.luma_range;
    const Value blue = difference(1, coding.blue);
    const Value red = difference(2, coding.red);
    picture.rgb = saturate(Color(
        y + red, y - red * (coding.red / coding.green) - blue * (coding.blue / coding.green), y + blue));
  }
  if (format.alpha) picture.alpha = channel(format.channels() - 1);
  return picture;
}

Picture unpack_color(Graph& graph, int source, Size size, const PixelFormat& format) {
  Picture picture = unpack_data(graph, source, size, format);
  Color& rgb = picture.rgb;
  if (format.type == SampleType::f32) {
    // Infinity is a renderer's fault, not a light: as plain white it cannot flood a blur.
    constexpr double largest_half = 65504;
    rgb = each([&](Value v) { return clamp(finite(v, 1), -largest_half, largest_half); }, rgb);
    picture.alpha = saturate(picture.alpha);
  }
  if (format.transfer == Transfer::linear) {
    rgb = to_display(max(to_bt709(rgb, format.primaries), 0));
  } else if (format.transfer != Transfer::display) {
    rgb = to_display(
        compress_highlights(max(to_bt709(hdr_light(saturate(rgb), format.transfer), format.primaries), 0)));
  } else if (format.primaries != Primaries::bt709) {
    rgb = to_display(saturate(to_bt709(to_linear(rgb), format.primaries)));
  } else if (format.bits <= 10) {
    rgb = each([&](Value v) { return graph.mark_coarse(v); }, rgb);
  }
  return picture;
}

void pack_color(Graph& graph, const Picture& picture, const PixelFormat& format) {
  Color rgb = format.transfer == Transfer::linear ? to_linear(picture.rgb) : picture.rgb;
  if (!format.alpha) rgb = rgb * picture.alpha;
  const bool is_bytes =
      format.model == ColorModel::rgb && format.type == SampleType::u8 && picture.alpha.is(1);
  if (is_bytes && pack_blurred_bytes(graph, rgb, picture.size, format.channels())) return;
  std::vector<Value> channels = {rgb.r, rgb.g, rgb.b};
  if (format.model == ColorModel::grey) channels = {luma(rgb)};
  if (format.model == ColorModel::yuv) {
    const YuvCoding coding(format);
    rgb = saturate(rgb);
    const Value y = rgb == Color(rgb.r) ? rgb.r : dot(rgb, {coding.red, coding.green, coding.blue});
    const auto chroma = [&](Value color, double weight) {
      const Value small = resample_chroma(graph, {color == y ? 0 : color - y, picture.size}, picture.size,
                                          format, chroma_down);
      return small * (coding.chroma_range / (2 * (1 - weight))) + coding.neutral;
    };
    channels = {y * coding.luma_range + coding.black, chroma(rgb.b, coding.blue), chroma(rgb.r, coding.red)};
  }
  if (format.alpha) channels.push_back(picture.alpha);
  for (int plane = 0; plane < format.planes(); ++plane) {
    graph.pack(format.plane_size(picture.size, plane), {plane, SampleLayout::of(format)},
               format.planes() == 1 ? channels : std::vector{channels[plane]});
  }
}

void pack_copy(Graph& graph, int source, Size size, const PixelFormat& format) {
  const int interleaved = format.channels() / format.planes();
  for (int plane = 0; plane < format.planes(); ++plane) {
    std::vector<Value> channels(interleaved);
    for (int c = 0; c < interleaved; ++c) channels[c] = unpack_channel(graph, source, format, plane + c);
    graph.pack(format.plane_size(size, plane), {plane, SampleLayout::of(format)}, channels);
  }
}

}  // namespace halation
