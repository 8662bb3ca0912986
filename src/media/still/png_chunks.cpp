#include "media/still/png_chunks.h"

#include <fmt/core.h>
#include <isa-l/crc.h>

#include <algorithm>
#include <bit>

#include "media/still/codecs.h"

namespace halation {
namespace {

std::uint32_t crc_of(std::string_view bytes) { return crc32_gzip_refl(0, data_of(bytes), bytes.size()); }

void read_header(std::string_view header, PngChunks& png) {
  const auto field = [&](int offset) { return static_cast<int>(big_endian(header, offset, 1)); };
  const int color_type = field(9);
  png.depth = field(8);
  png.indexed = color_type == 3;
  png.interlaced = field(12) == 1;
  png.channels = png.indexed ? 1 : std::ranges::find(png_color_types, color_type) - png_color_types.begin();
  if (png.channels > 4) throw Damaged(fmt::format("there is no colour type {}", color_type));
  if (!std::has_single_bit(unsigned(png.depth)) || png.depth > (png.indexed ? 8 : 16) ||
      (png.channels > 1 && png.depth < 8)) {
    throw Damaged(fmt::format("colour type {} has no bit depth {}", color_type, png.depth));
  }
  if (field(10) != 0 || field(11) != 0 || field(12) > 1) throw Damaged("its header names an unknown method");
  png.size = checked_size(big_endian(header, 0, 4), big_endian(header, 4, 4));
}

}  // namespace

PngChunks read_png_chunks(std::string_view bytes) {
  if (slice(bytes, 0, png_signature.size()) != png_signature) {
    throw Damaged("its line endings were converted, as if it were text");
  }
  PngChunks png;
  for (std::size_t at = png_signature.size();;) {
    const std::string_view chunk = slice(bytes, at + 4, std::size_t{4} + big_endian(bytes, at, 4));
    if (big_endian(bytes, at + 4 + chunk.size(), 4) != crc_of(chunk)) {
      throw Damaged(fmt::format("the chunk at byte {} fails its checksum", at));
    }
    at += chunk.size() + 8;
    const std::string_view type = chunk.substr(0, 4);
    const std::string_view data = chunk.substr(4);
    if (type == "CgBI")
      throw Unsupported("this PNG was optimised for an iOS app. Export it as a standard PNG.");
    if ((type == "IHDR") != (png.channels == 0)) throw Damaged("it does not start with one header");
    if (type == "IEND") break;
    if (type == "IHDR") {
      read_header(data, png);
    } else if (type == "IDAT") {
      png.data.push_back(data);
    } else if (type == "PLTE") {
      png.palette = data;
    } else if (type == "tRNS") {
      png.transparency = data;
    } else if (type == "iCCP") {
      png.icc_profile = data;
    } else if (type == "cICP") {
      png.code_points = data;
    } else if (type == "eXIf") {
      png.exif = data;
    } else if (type[0] < 'a') {
      throw Damaged("it has an essential chunk of an unknown kind");
    }
  }
  if (png.data.empty()) throw Damaged("it has no pixels");
  if (png.indexed && (png.palette.empty() || png.palette.size() % 3 != 0 || png.palette.size() > 3 * 256)) {
    throw Damaged("its palette is missing or malformed");
  }
  // Viewers ignore a transparent colour that does not fit the colour type.
  if (!png.indexed && (png.channels % 2 == 0 || png.transparency.size() != std::size_t(2) * png.channels)) {
    png.transparency = {};
  }
  return png;
}

void append_big_endian(std::string& bytes, std::uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

void append_png_chunk(std::string& file, std::string_view type, std::string_view data) {
  file.reserve(file.size() + data.size() + 12);
  append_big_endian(file, data.size());
  const std::size_t start = file.size();
  file.append(type).append(data);
  append_big_endian(file, crc_of(std::string_view(file).substr(start)));
}

}  // namespace halation
