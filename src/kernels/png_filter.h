#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace halation {

/// PNG's row filters, numbered as in the file.
enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

/// The bytes after a row that these kernels may read or overwrite.
constexpr std::size_t png_row_slack = 256;

/// One row's work. `above` is the plain row above, or zeros. The three rows do not overlap.
struct PngRow {
  PngFilter filter;
  const std::uint8_t* in;
  const std::uint8_t* above;
  std::uint8_t* out;
  std::size_t bytes;
  std::size_t pixel_bytes;  ///< 1 to 8.
};

/// Subtracts each byte's prediction. `in` and `above` need a pixel of zeros before them.
void filter_png_row(const PngRow& row);
/// Adds each byte's prediction back, in rows that follow one another: each `out` is the next one's `above`.
void unfilter_png_rows(std::span<const PngRow> rows);

}  // namespace halation
