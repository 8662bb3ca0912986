#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <utility>

#include "image/memory.h"
#include "kernels/png_filter.h"
#include "media/still/codecs.h"
#include "media/still/deflater.h"
#include "media/still/pixels.h"
#include "media/still/png_chunks.h"

namespace halation {
namespace {

/// Strips are compressed apart, on any thread. Their size is fixed, so the file does not depend on the
/// threads.
constexpr std::size_t strip_bytes = 512 << 10;
constexpr std::uint32_t adler_modulus = 65521;

struct Strip {
  std::string chunk;
  std::uint32_t adler = 1;
  std::size_t filtered_bytes = 0;
};

/// The checksum of a run of bytes whose checksum is `before`, followed by the strip's.
std::uint32_t extend_adler(std::uint32_t before, const Strip& strip) {
  const std::uint64_t carried = (before & 0xffff) + adler_modulus - 1;
  const std::uint64_t low = (strip.adler & 0xffff) + carried;
  const std::uint64_t high = (before >> 16) + (strip.adler >> 16) + carried * strip.filtered_bytes;
  return high % adler_modulus << 16 | low % adler_modulus;
}

/// Filters and compresses runs of a frame's rows.
class StripEncoder {
 public:
  StripEncoder(const Frame& frame, const PixelFormat& stored, int max_rows)
      : frame_(frame),
        stored_(stored),
        row_bytes_(std::size_t(frame.size.width) * stored.pixel_bytes()),
        plain_(margin + row_bytes_ + png_row_slack),
        above_(plain_),
        filtered_(allocate_pixels(max_rows * (row_bytes_ + 1) + png_row_slack)),
        deflater_(max_rows * (row_bytes_ + 1)) {}

  Strip encode(int top, int rows) {
    const auto [filter, effort] = choose_method(top, rows);
    const std::span<std::uint8_t> bytes = filter_rows(top, rows, filter);
    Strip strip{.adler = isal_adler32(1, bytes.data(), bytes.size()), .filtered_bytes = bytes.size()};
    append_png_chunk(strip.chunk, "IDAT", deflater_.compress(bytes, effort));
    return strip;
  }

 private:
  static constexpr std::size_t margin = 64;

  /// Shaded pictures gain from prediction, while flat and dithered ones repeat themselves better without it.
  /// Compressing a few rows tells them apart more surely than any statistic.
  std::pair<PngFilter, Effort> choose_method(int top, int rows) {
    const int trial_rows = std::min(rows, std::max(4, rows / 20));
    const auto ratio_with = [&](PngFilter filter) {
      const std::span<std::uint8_t> bytes = filter_rows(top + (rows - trial_rows) / 2, trial_rows, filter);
      return double(bytes.size()) / double(deflater_.compress(bytes, Effort::quick).size());
    };
    const double plain = ratio_with(PngFilter::none);
    const double predicted = ratio_with(PngFilter::paeth);
    const bool is_flat = plain > 2.5 && predicted < 1.15 * plain;
    if (is_flat) return {PngFilter::none, Effort::thorough};
    return {predicted > plain ? PngFilter::paeth : PngFilter::none, Effort::quick};
  }

  std::span<std::uint8_t> filter_rows(int top, int rows, PngFilter filter) {
    top > 0 ? store_row(top - 1, &above_[margin]) : std::fill(above_.begin(), above_.end(), 0);
    auto* const start = static_cast<std::uint8_t*>(filtered_.get());
    std::uint8_t* out = start;
    for (int y = top; y < top + rows; ++y, out += row_bytes_ + 1) {
      store_row(y, &plain_[margin]);
      *out = static_cast<std::uint8_t>(filter);
      filter_png_row({filter, &plain_[margin], &above_[margin], out + 1, row_bytes_,
                      std::size_t(stored_.pixel_bytes())});
      plain_.swap(above_);
    }
    return {start, out};
  }

  void store_row(int y, std::uint8_t* out) const {
    copy_row(frame_, y, stored_, out);
    if (stored_.type != SampleType::u16) return;
    auto* samples = reinterpret_cast<std::uint16_t*>(out);
    std::transform(samples, samples + row_bytes_ / 2, samples, [](std::uint16_t v) { return htobe16(v); });
  }

  const Frame& frame_;
  PixelFormat stored_;
  std::size_t row_bytes_;
  std::vector<std::uint8_t> plain_;
  std::vector<std::uint8_t> above_;
  std::shared_ptr<void> filtered_;
  Deflater deflater_;
};

std::string header_of(Size size, const PixelFormat& stored) {
  std::string header;
  append_big_endian(header, size.width);
  append_big_endian(header, size.height);
  return header += {char(stored.bits), char(png_color_types[stored.channels()]), 0, 0, 0};
}

}  // namespace

std::string encode_png(const Frame& frame, bool allow_grey) {
  PixelFormat stored = frame.format;
  if (allow_grey && is_grey(frame)) stored.model = ColorModel::grey;
  const int height = frame.size.height;
  const int strip_rows = std::min<int>(height, strip_bytes / (frame.size.width * stored.pixel_bytes() + 1));
  std::vector<Strip> strips((height + strip_rows - 1) / strip_rows);
  tbb::enumerable_thread_specific<StripEncoder> encoders(std::cref(frame), stored, strip_rows);
  for_each_in_parallel(strips.size(), [&](int i) {
    strips[i] = encoders.local().encode(i * strip_rows, std::min(strip_rows, height - i * strip_rows));
  });

  std::uint32_t adler = 1;
  std::size_t bytes = 128;
  for (const Strip& strip : strips) {
    adler = extend_adler(adler, strip);
    bytes += strip.chunk.size();
  }
  std::string file(png_signature);
  file.reserve(bytes);
  append_png_chunk(file, "IHDR", header_of(frame.size, stored));
  append_png_chunk(file, "IDAT", "\x78\x01");
  for (Strip& strip : strips) file += std::exchange(strip.chunk, {});
  std::string trailer("\x03\x00", 2);  // An empty last block.
  append_big_endian(trailer, adler);
  append_png_chunk(file, "IDAT", trailer);
  append_png_chunk(file, "IEND", "");
  return file;
}

}  // namespace halation
