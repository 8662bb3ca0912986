#include "media/still/orientation.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "media/still/bytes.h"
#include "media/still/pixels.h"

namespace halation {

int exif_orientation(std::string_view exif) {
  constexpr std::uint32_t orientation_tag = 0x0112;
  if (exif.size() < 16) return 1;
  if (exif.starts_with("Exif")) exif.remove_prefix(6);
  const auto number = exif.starts_with("MM") ? big_endian : little_endian;
  const std::size_t directory = number(exif, 4, 4);
  if (directory + 2 > exif.size()) return 1;
  const std::size_t end = std::min(exif.size(), directory + 2 + 12 * number(exif, directory, 2));
  for (std::size_t entry = directory + 2; entry + 12 <= end; entry += 12) {
    if (number(exif, entry, 2) != orientation_tag) continue;
    const std::uint32_t value = number(exif, entry + 8, number(exif, entry + 2, 2) == 4 ? 4 : 2);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
  }
  return 1;
}

Frame upright(const Frame& frame, int orientation) {
  if (orientation < 2 || orientation > 8) return frame;
  const int pixel_bytes = frame.format.pixel_bytes();
  const std::uint8_t* origin = frame.row(0);
  std::ptrdiff_t across = pixel_bytes;
  std::ptrdiff_t down = frame.planes[0].stride;
  if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) {
    origin += (frame.size.width - 1) * std::exchange(across, -across);
  }
  if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
    origin += (frame.size.height - 1) * std::exchange(down, -down);
  }
  Size size = frame.size;
  if (orientation >= 5) {
    std::swap(across, down);
    std::swap(size.width, size.height);
  }
  Frame result = Frame::allocate(size, frame.format);
  // Walking down a narrow band's columns keeps both frames' lines in the cache.
  constexpr int band = 16;
  for_each_in_parallel((size.height + band - 1) / band, [&](int index) {
    const int bottom = std::min(size.height, (index + 1) * band);
    for (int x = 0; x < size.width; ++x) {
      for (int y = index * band; y < bottom; ++y) {
        std::memcpy(result.row(y) + x * pixel_bytes, origin + y * down + x * across, pixel_bytes);
      }
    }
  });
  return result;
}

}  // namespace halation
