#include "render/contact_sheet.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "halation/error.h"
#include "preset/renderer.h"
#include "render/label.h"

namespace halation {
namespace {

constexpr int gap = 8;
constexpr int background = 24;

int choose_columns(int cells, Size cell) {
  const double rows = std::sqrt(cells * 0.75 * cell.width / cell.height);
  const int widest = std::clamp(static_cast<int>(std::ceil(cells / rows)), 1, cells);
  // No more columns than the rows need, which keeps the last row as full as it can be.
  const int whole_rows = (cells + widest - 1) / widest;
  return (cells + whole_rows - 1) / whole_rows;
}

Frame shrunk_to_fit(const Frame& picture, Size cell) {
  const double scale =
      std::min(1.0 * cell.width / picture.size.width, 1.0 * cell.height / picture.size.height);
  if (scale >= 1) return picture;
  const auto scaled = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
  return Renderer(Look(), {.size = {scaled(picture.size.width), scaled(picture.size.height)}})
      .render(picture, picture.format);
}

}  // namespace

ContactSheet::ContactSheet(int cells, Size cell, int columns)
    : cell_(cell),
      columns_(columns > 0 ? std::min(columns, cells) : choose_columns(cells, cell)),
      label_height_(std::clamp(cell.width / 18, 24, 64)) {
  const std::int64_t rows = (cells + columns_ - 1) / columns_;
  const std::int64_t width = gap + std::int64_t{columns_} * (cell.width + gap);
  const std::int64_t height = gap + rows * (cell.height + label_height_ + gap);
  if (!size_is_allowed(width, height)) {
    throw UsageError("the sheet is too large, so lower --cell-width: " + size_refusal(width, height));
  }
  canvas_ = Frame::allocate({static_cast<int>(width), static_cast<int>(height)}, PixelFormat::rgb());
  std::memset(canvas_.row(0), background, canvas_.row_bytes() * height);
}

void ContactSheet::add(const Frame& picture, std::string_view label, bool crop) {
  const int left = gap + added_ % columns_ * (cell_.width + gap);
  const int top = gap + added_ / columns_ * (cell_.height + label_height_ + gap);
  ++added_;

  const Frame source = crop ? picture : shrunk_to_fit(picture, cell_);
  const Size shown{std::min(source.size.width, cell_.width), std::min(source.size.height, cell_.height)};
  for (int y = 0; y < shown.height; ++y) {
    std::memcpy(
        canvas_.row(top + (cell_.height - shown.height) / 2 + y) +
            3 * (left + (cell_.width - shown.width) / 2),
        source.row((source.size.height - shown.height) / 2 + y) + 3 * ((source.size.width - shown.width) / 2),
        3 * shown.width);
  }
  draw_label(canvas_, left, top + cell_.height, {cell_.width, label_height_}, label);
}

}  // namespace halation
