#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "image/format.h"

namespace halation {

constexpr int max_frame_side = 32768;
constexpr std::int64_t max_frame_pixels = std::int64_t{16384} * 16384;

/// Whether a picture of this size is within the limits. Readers ask before they allocate.
bool size_is_allowed(std::int64_t width, std::int64_t height);
/// The cause and remedy for a size that is not allowed.
std::string size_refusal(std::int64_t width, std::int64_t height);

/// A handle to a picture in memory. Copies share the pixels.
struct Frame {
  struct Plane {
    std::uint8_t* data = nullptr;
    std::ptrdiff_t stride = 0;  ///< Bytes from one row to the next.
  };

  Size size;
  PixelFormat format;
  std::array<Plane, 4> planes{};
  /// Keeps the pixels alive; empty when they are borrowed.
  std::shared_ptr<void> owner;

  /// A frame with unset pixels and no gaps between rows.
  static Frame allocate(Size size, const PixelFormat& format);

  template <class Sample = std::uint8_t>
  Sample* row(int y, int plane = 0) const {
    return reinterpret_cast<Sample*>(planes[plane].data + y * planes[plane].stride);
  }
  std::size_t row_bytes(int plane = 0) const {
    return std::size_t(format.plane_size(size, plane).width) * format.pixel_bytes();
  }
};

/// Whether size, format and every sample are the same.
bool identical(const Frame& a, const Frame& b);

/// Whether any pixel is less than opaque.
bool is_translucent(const Frame& frame);

/// The extra inputs of one frame (depth, sky, id, ...), by name.
using Passes = std::map<std::string, Frame, std::less<>>;

}  // namespace halation
