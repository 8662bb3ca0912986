#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/format.h"

namespace halation {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
/// PNG's colour type for 1 to 4 channels without a palette.
inline constexpr std::array<int, 5> png_color_types{-1, 0, 4, 2, 6};

/// The chunks that decide a PNG's pixels. They point into the file's bytes.
struct PngChunks {
  Size size;
  int depth = 8;     ///< Bits in a sample or a palette index.
  int channels = 0;  ///< As stored: one for a palette.
  bool indexed = false;
  bool interlaced = false;
  std::string_view palette;
  std::string_view transparency;
  std::string_view icc_profile;  ///< The whole iCCP chunk.
  std::string_view code_points;  ///< cICP.
  std::string_view exif;
  std::vector<std::string_view> data;
};

/// Checks the structure and every checksum. Throws Damaged.
PngChunks read_png_chunks(std::string_view bytes);

void append_big_endian(std::string& bytes, std::uint32_t value);
void append_png_chunk(std::string& file, std::string_view type, std::string_view data);

}  // namespace halation
