#pragma once

#include <compare>
#include <cstdint>

namespace halation {

struct Size {
  int width = 0;
  int height = 0;

  std::int64_t pixels() const { return std::int64_t{width} * height; }
  auto operator<=>(const Size&) const = default;
};

enum class SampleType : std::uint8_t { u8, u16, f32 };
/// Grey and RGB samples are interleaved in one plane, alpha last. YUV has a plane for each of Y, U, V and
/// alpha.
enum class ColorModel : std::uint8_t { grey, rgb, yuv };
/// `display` is any SDR encoding (sRGB, BT.709): such values pass through the engine as they are.
enum class Transfer : std::uint8_t { display, linear, pq, hlg };
enum class Primaries : std::uint8_t { bt709, bt2020, display_p3 };
enum class YuvMatrix : std::uint8_t { bt601, bt709, bt2020 };
enum class ChromaSiting : std::uint8_t { left, center, top_left };

/// How samples are laid out and what they mean. Alpha is straight, never premultiplied.
struct PixelFormat {
  ColorModel model = ColorModel::rgb;
  SampleType type = SampleType::u8;
  bool alpha = false;
  /// The low bits in use in an integer sample, which is in the machine's byte order.
  int bits = 8;
  Transfer transfer = Transfer::display;
  Primaries primaries = Primaries::bt709;

  // YUV only. The shifts are 0 or 1: 4:2:0 has both, 4:2:2 the first.
  int chroma_shift_x = 0;
  int chroma_shift_y = 0;
  YuvMatrix matrix = YuvMatrix::bt709;
  ChromaSiting siting = ChromaSiting::left;
  bool full_range = false;

  static PixelFormat rgb(SampleType type = SampleType::u8, bool alpha = false) {
    return {.type = type, .alpha = alpha, .bits = 8 << static_cast<int>(type)};
  }
  static PixelFormat grey(SampleType type = SampleType::u8, bool alpha = false) {
    PixelFormat format = rgb(type, alpha);
    format.model = ColorModel::grey;
    return format;
  }

  int channels() const { return (model == ColorModel::grey ? 1 : 3) + (alpha ? 1 : 0); }
  int planes() const { return model == ColorModel::yuv ? channels() : 1; }
  int sample_bytes() const { return 1 << static_cast<int>(type); }
  /// The bytes from one pixel to the next within a plane.
  int pixel_bytes() const { return sample_bytes() * channels() / planes(); }
  Size plane_size(Size frame, int plane) const {
    if (model != ColorModel::yuv || plane == 0 || plane == 3) return frame;
    return {(frame.width + chroma_shift_x) >> chroma_shift_x,
            (frame.height + chroma_shift_y) >> chroma_shift_y};
  }
  bool operator==(const PixelFormat&) const = default;
};

}  // namespace halation
