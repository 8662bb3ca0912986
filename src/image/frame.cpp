#include "image/frame.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <limits>

#include "image/memory.h"

namespace halation {

namespace {

/// Compares 16 bytes at a time, which hold a whole number of pixels.
template <class Sample>
bool has_alpha_below(const Frame& frame, Sample opaque) {
  using Block = std::array<std::uint64_t, 2>;
  constexpr std::size_t samples = sizeof(Block) / sizeof(Sample);
  const int plane = frame.format.planes() - 1;
  const std::size_t step = frame.format.channels() / frame.format.planes();
  std::array<Sample, samples> wanted{};
  std::array<Sample, samples> alphas{};
  for (std::size_t i = step - 1; i < samples; i += step) {
    wanted[i] = opaque;
    alphas[i] = std::numeric_limits<Sample>::max();
  }
  const auto pattern = std::bit_cast<Block>(wanted);
  const auto mask = std::bit_cast<Block>(alphas);
  const std::size_t count = frame.size.width * step;
  for (int y = 0; y < frame.size.height; ++y) {
    const Sample* const row = frame.row<Sample>(y, plane);
    Block wrong{};
    std::size_t i = 0;
#pragma GCC unroll 4
    for (; i + samples <= count; i += samples) {
      Block block;
      std::memcpy(block.data(), row + i, sizeof block);
      wrong = {wrong[0] | (block[0] ^ pattern[0]), wrong[1] | (block[1] ^ pattern[1])};
    }
    if (((wrong[0] & mask[0]) | (wrong[1] & mask[1])) != 0) return true;
    for (i += step - 1; i < count; i += step) {
      if (row[i] != opaque) return true;
    }
  }
  return false;
}

}  // namespace

bool is_translucent(const Frame& frame) {
  if (!frame.format.alpha) return false;
  if (frame.format.type == SampleType::f32) return has_alpha_below(frame, std::bit_cast<std::uint32_t>(1.0F));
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
