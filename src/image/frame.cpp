#include "image/frame.h"

#include <fmt/core.h>

#include <cstring>

#include "image/memory.h"

namespace halation {

namespace {

template <class Sample>
bool has_alpha_below(const Frame& frame, Sample opaque) {
  const int plane = frame.format.planes() - 1;
  const int step = frame.format.channels() / frame.format.planes();
  for (int y = 0; y < frame.size.height; ++y) {
    const Sample* const alpha = frame.row<Sample>(y, plane) + step - 1;
    bool found = false;
#pragma GCC unroll 8
    for (int x = 0; x < frame.size.width; ++x) found |= alpha[std::ptrdiff_t{x} * step] != opaque;
    if (found) return true;
  }
  return false;
}

}  // namespace

bool is_translucent(const Frame& frame) {
  if (!frame.format.alpha) return false;
  if (frame.format.type == SampleType::f32) return has_alpha_below<float>(frame, 1);
  if (frame.format.type == SampleType::u8) return has_alpha_below<std::uint8_t>(frame, 255);
  return has_alpha_below<std::uint16_t>(frame, (1 << frame.format.bits) - 1);
}

bool size_is_allowed(std::int64_t width, std::int64_t height) {
  return width > 0 && height > 0 && width <= max_frame_side && height <= max_frame_side &&
         width * height <= max_frame_pixels;
}

std::string size_refusal(std::int64_t width, std::int64_t height) {
  return fmt::format(
      "{}x{} is outside the limits of 1 to {} pixels a side and {} megapixels. Use another size.", width,
      height, max_frame_side, max_frame_pixels / 1'000'000);
}

Frame Frame::allocate(Size size, const PixelFormat& format) {
  Frame frame{size, format};
  std::array<std::size_t, 5> starts{};
  for (int plane = 0; plane < format.planes(); ++plane) {
    const std::size_t bytes = frame.row_bytes(plane) * format.plane_size(size, plane).height;
    starts[plane + 1] = starts[plane] + (bytes + 63) / 64 * 64;
  }
  frame.owner = allocate_pixels(starts[format.planes()]);
  for (int plane = 0; plane < format.planes(); ++plane) {
    frame.planes[plane] = {static_cast<std::uint8_t*>(frame.owner.get()) + starts[plane],
                           static_cast<std::ptrdiff_t>(frame.row_bytes(plane))};
  }
  return frame;
}

bool identical(const Frame& a, const Frame& b) {
  if (a.size != b.size || a.format != b.format) return false;
  for (int plane = 0; plane < a.format.planes(); ++plane) {
    for (int y = 0; y < a.format.plane_size(a.size, plane).height; ++y) {
      if (std::memcmp(a.row(y, plane), b.row(y, plane), a.row_bytes(plane)) != 0) return false;
    }
  }
  return true;
}

}  // namespace halation
