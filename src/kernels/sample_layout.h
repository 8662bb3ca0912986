#pragma once

#include "image/format.h"

namespace halation {

/// How a frame's plane stores samples.
struct SampleLayout {
  SampleType type = SampleType::u8;
  int channels = 1;   ///< Interleaved samples per pixel.
  int channel = 0;    ///< The one to unpack.
  float white = 255;  ///< The integer that stands for 1.

  float level = 1 / white;

  static SampleLayout of(const PixelFormat& format, int channel = 0) {
    const bool floats = format.type == SampleType::f32;
    return {format.type, format.channels() / format.planes(), channel,
            floats ? 1.0F : static_cast<float>((1 << format.bits) - 1)};
  }
  bool is_rgb8() const { return type == SampleType::u8 && channels == 3; }
  int pixel_bytes() const { return channels << static_cast<int>(type); }
};

}  // namespace halation
