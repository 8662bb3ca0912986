#pragma once

#include <string>
#include <string_view>

#include "media/still/bytes.h"
#include "media/still/still.h"

// One decoder and at most one encoder for each format. Only still.cpp calls them.
namespace halation {

/// A sound file that cannot be read. The message has the cause and the remedy; decode_still() adds the name.
class Unsupported : public Error {
 public:
  using Error::Error;
};

/// A picture as its file stores it.
struct Decoded {
  Frame frame;
  std::string icc_profile;
  int orientation = 1;  ///< As EXIF numbers it.
  /// The frame's four 8-bit channels are really cyan, magenta, yellow and black, with 255 for no ink.
  bool cmyk = false;
  Passes passes;
};

/// Throws Unsupported unless the size is within the limits.
inline Size checked_size(std::int64_t width, std::int64_t height) {
  if (!size_is_allowed(width, height)) throw Unsupported(size_refusal(width, height));
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// Grey for one or two channels and RGB for three or four, with alpha when the count is even.
inline PixelFormat interleaved_format(int channels, SampleType type = SampleType::u8) {
  const bool alpha = channels % 2 == 0;
  PixelFormat format = channels < 3 ? PixelFormat::grey(type, alpha) : PixelFormat::rgb(type, alpha);
  if (type == SampleType::f32) format.transfer = Transfer::linear;
  return format;
}

Decoded decode_png(std::string_view bytes);
Decoded decode_jpeg(std::string_view bytes);
Decoded decode_webp(std::string_view bytes);
Decoded decode_tiff(std::string_view bytes, const ReadOptions& options);
Decoded decode_exr(std::string_view bytes, const ReadOptions& options);
Decoded decode_pnm(std::string_view bytes);
Decoded decode_qoi(std::string_view bytes);
/// BMP, TGA, GIF and HDR.
Decoded decode_with_stb(std::string_view bytes, StillFormat format);

std::string encode_png(const Frame& frame, bool allow_grey);
std::string encode_jpeg(const Frame& frame, int quality);
/// Lossless without a quality.
std::string encode_webp(const Frame& frame, std::optional<int> quality);
std::string encode_exr(const Frame& frame);
/// BMP and TGA.
std::string encode_with_stb(const Frame& frame, StillFormat format);

}  // namespace halation
