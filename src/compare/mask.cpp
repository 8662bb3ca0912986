#include "compare/mask.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compare/measure.h"
#include "halation/error.h"
#include "media/still/still.h"
#include "preset/renderer.h"

namespace halation {
namespace {

void apply_mask(const std::filesystem::path& path, const Frame& counted) {
  const Frame mask =
      convert(read_still(path, {.as_data = true}).frame, PixelFormat::rgb(SampleType::u8, /*alpha=*/true));
  if (mask.size != counted.size) {
    throw UsageError(fmt::format("{}: the mask is {}x{} but the pictures are {}x{}. Make it the same size.",
                                 path.string(), mask.size.width, mask.size.height, counted.size.width,
                                 counted.size.height));
  }
  const bool by_alpha = is_translucent(mask);
  for (int y = 0; y < mask.size.height; ++y) {
    for (int x = 0; x < mask.size.width; ++x) {
      const std::uint8_t* pixel = mask.row(y) + 4 * x;
      if ((by_alpha ? pixel[3] : std::max({pixel[0], pixel[1], pixel[2]})) >= 128) counted.row(y)[x] = 0;
    }
  }
}

}  // namespace

Rect Rect::checked(const std::vector<double>& numbers, const std::string& place) {
  const auto fits = [](double number) { return number == std::floor(number) && std::abs(number) <= 1e6; };
  if (numbers.size() != 4 || !std::ranges::all_of(numbers, fits) || numbers[2] < 1 || numbers[3] < 1) {
    throw UsageError(place + ": a rectangle is four whole numbers: x, y, and a positive width and height.");
  }
  return {int(numbers[0]), int(numbers[1]), int(numbers[2]), int(numbers[3])};
}

Rect Rect::within(Size size) const {
  const int left = std::clamp(x, 0, size.width);
  const int top = std::clamp(y, 0, size.height);
  return {left, top, std::clamp(x + width, 0, size.width) - left,
          std::clamp(y + height, 0, size.height) - top};
}

std::optional<Frame> Ignored::counted(Size size) const {
  if (empty()) return std::nullopt;
  const Frame map = Frame::allocate(size, PixelFormat::grey());
  std::fill_n(map.row(0), size.pixels(), 1);
  if (!mask.empty()) apply_mask(mask, map);
  for (const Rect& rectangle : rectangles) {
    const Rect area = rectangle.within(size);
    for (int y = area.y; y < area.y + area.height; ++y) std::fill_n(map.row(y) + area.x, area.width, 0);
  }
  if (std::none_of(map.row(0), map.row(size.height), std::identity())) {
    throw UsageError(fmt::format("{}: all {}x{} pixels are ignored, so nothing could fail. Ignore less.",
                                 mask.empty() ? "ignored rectangles" : mask.string(), size.width,
                                 size.height));
  }
  return map;
}

}  // namespace halation
