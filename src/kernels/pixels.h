#pragma once

#include "kernels/call.h"

namespace halation {

/// The context of the kernels here: how a frame's plane stores samples.
struct SampleLayout {
  SampleType type = SampleType::u8;
  int channels = 1;   ///< Interleaved samples per pixel.
  int channel = 0;    ///< The one to unpack.
  float white = 255;  ///< The integer that stands for 1.

  static SampleLayout of(const PixelFormat& format, int channel = 0) {
    const bool floats = format.type == SampleType::f32;
    return {format.type, format.channels() / format.planes(), channel,
            floats ? 1.0F : static_cast<float>((1 << format.bits) - 1)};
  }
  int pixel_bytes() const { return channels << static_cast<int>(type); }
};

/// Turns one channel of the pixels at in[0] into floats.
Kernel unpack_kernel(const SampleLayout& layout);

/// Interleaves the runs in[0..channels) into pixels. Integers are clamped and rounded; NaN becomes 0.
Kernel pack_kernel(const SampleLayout& layout);

}  // namespace halation
