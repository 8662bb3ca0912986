// stb would drop the text and one-bit kinds, swap 16-bit samples' bytes and ignore the maximum value.
#include <algorithm>
#include <charconv>
#include <cstring>

#include "media/still/codecs.h"

namespace halation {
namespace {

/// Takes a number of at most `digits` digits from `text`, after any space and comments.
std::uint32_t take_number(std::string_view& text, std::size_t digits = 10) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with('#')) break;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + std::min(digits, text.size()), value);
  if (error != std::errc()) throw Damaged(text.empty() ? ends_early : "it has text in place of a number");
  text.remove_prefix(end - text.data());
  return value;
}

/// Fills `frame` from `sample(y, index in the row)`, called in order, with `white` as the largest value.
template <class Read>
void fill(const Frame& frame, std::uint32_t white, Read sample) {
  const bool is_deep = frame.format.type == SampleType::u16;
  const std::uint32_t full = is_deep ? 65535 : 255;
  for (int y = 0; y < frame.size.height; ++y) {
    for (int i = 0; i < frame.size.width * frame.format.channels(); ++i) {
      std::uint32_t value = sample(y, i);
      if (value > white) throw Damaged("a sample is above its maximum value");
      if (white != full) value = (value * full + white / 2) / white;
      if (is_deep) {
        frame.row<std::uint16_t>(y)[i] = value;
      } else {
        frame.row(y)[i] = value;
      }
    }
  }
}

}  // namespace

Decoded decode_pnm(std::string_view bytes) {
  const int kind = bytes[1] - '0';
  const bool is_bitmap = kind % 3 == 1;
  std::string_view rest = bytes.substr(2);
  const std::uint32_t width = take_number(rest);
  const Size size = checked_size(width, take_number(rest));
  const std::uint32_t white = is_bitmap ? 1 : take_number(rest);
  if (white < 1 || white > 65535) throw Damaged("its maximum value is not from 1 to 65535");
  const Frame frame = Frame::allocate(
      size, interleaved_format(kind % 3 == 0 ? 3 : 1, white > 255 ? SampleType::u16 : SampleType::u8));
  if (kind <= 3) {
    fill(frame, white, [&](int, int) { return is_bitmap ? 1 - take_number(rest, 1) : take_number(rest); });
    return {frame};
  }
  const std::size_t stride = is_bitmap ? (width + 7) / 8 : frame.row_bytes();
  const std::size_t total = stride * size.height;
  const std::size_t separator = rest.starts_with("\r\n") && rest.size() == total + 2 ? 2 : 1;
  const std::string_view raster = slice(rest, separator, total);
  const int sample_bytes = frame.format.sample_bytes();
  if (white == 255) {
    std::memcpy(frame.row(0), raster.data(), total);
  } else if (is_bitmap) {
    fill(frame, white, [&](int y, int x) { return ~raster[y * stride + x / 8] >> (7 - x % 8) & 1; });
  } else {
    fill(frame, white,
         [&](int y, int i) { return big_endian(raster, y * stride + i * sample_bytes, sample_bytes); });
  }
  return {frame};
}

}  // namespace halation
