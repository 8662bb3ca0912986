#include <cstdlib>

#define QOI_IMPLEMENTATION
#define QOI_NO_STDIO
#include <qoi.h>

#include "media/still/codecs.h"

namespace halation {
namespace {

constexpr std::size_t header_bytes = 14;
constexpr std::string_view end_marker{"\0\0\0\0\0\0\0\1", 8};

/// Where the codes for `pixels` pixels end. The decoder would fill in missing ones without a word.
std::size_t end_of_pixels(std::string_view bytes, std::int64_t pixels) {
  std::size_t at = header_bytes;
  while (pixels > 0 && at < bytes.size()) {
    const int code = data_of(bytes)[at];
    const bool is_literal = code >= QOI_OP_RGB;
    at += is_literal ? 4 + code - QOI_OP_RGB : (code & QOI_MASK_2) == QOI_OP_LUMA ? 2 : 1;
    pixels -= !is_literal && code >= QOI_OP_RUN ? 1 + code - QOI_OP_RUN : 1;
  }
  return at;
}

}  // namespace

Decoded decode_qoi(std::string_view bytes) {
  Frame frame{checked_size(big_endian(bytes, 4, 4), big_endian(bytes, 8, 4))};
  const std::size_t end = end_of_pixels(bytes, frame.size.pixels());
  if (slice(bytes, end, end_marker.size()) != end_marker) throw Damaged("its compressed data is corrupt");
  qoi_desc description{};
  frame.owner.reset(qoi_decode(bytes.data(), static_cast<int>(end + end_marker.size()), &description, 0),
                    std::free);
  if (!frame.owner) throw Damaged("its header is malformed");
  frame.format = interleaved_format(description.channels);
  frame.planes[0] = {static_cast<std::uint8_t*>(frame.owner.get()),
                     static_cast<std::ptrdiff_t>(frame.row_bytes())};
  return {frame};
}

}  // namespace halation
