#pragma once

#include <string>

#include "halation/error.h"
#include "media/still/png_chunks.h"
#include "media/still/still.h"
#include "support/catch.h"
#include "support/frames.h"
#include "support/scratch.h"

namespace halation::test {

inline Frame decoded(std::string_view bytes, const ReadOptions& options = {}) {
  return decode_still(bytes, "picture", options).frame;
}

/// Ramps with a few hard edges: something that every predictor and lossy codec has work with.
inline Frame shaded(Size size, const PixelFormat& format) {
  return painted(size, format, [&](int x, int y) {
    const double u = (x + 0.5) / size.width;
    const double v = (y + 0.5) / size.height;
    return Rgba{u, v, x % 32 < 16 ? 0.4 : 0.6 - 0.2 * u * v, 1 - 0.7 * u};
  });
}

/// `png` with one more chunk after its header.
inline std::string with_chunk(std::string png, std::string_view type, std::string_view data) {
  std::string chunk;
  append_png_chunk(chunk, type, data);
  return png.insert(33, chunk);
}

}  // namespace halation::test
