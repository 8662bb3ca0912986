#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <zlib.h>

#include <cmath>
#include <cstring>
#include <random>

#include "kernels/simd.h"
#include "still/pictures.h"

namespace halation::test {
namespace {

using namespace std::string_literals;

struct Layout {
  int color_type;
  int channels;
  int depth;
};

std::string zipped(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string out(size, '\0');
  compress(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
           bytes.size());
  return out.substr(0, size);
}

/// A file of the zlib stream `data`, cut into small chunks.
std::string png_of(Size size, Layout layout, bool interlaced, const std::string& data) {
  std::string header;
  append_big_endian(header, size.width);
  append_big_endian(header, size.height);
  header += {char(layout.depth), char(layout.color_type), 0, 0, char(interlaced)};
  std::string file(png_signature);
  append_png_chunk(file, "IHDR", header);
  for (std::size_t at = 0; at < data.size(); at += 7) append_png_chunk(file, "IDAT", data.substr(at, 7));
  append_png_chunk(file, "IEND", "");
  return file;
}

/// The specification's own statement of the five filters.
std::string filtered(const std::vector<int>& row, const std::vector<int>& above, int filter,
                     std::size_t step) {
  std::string out(1, char(filter));
  for (std::size_t i = 0; i < row.size(); ++i) {
    const int a = i < step ? 0 : row[i - step];
    const int b = above[i];
    const int c = i < step ? 0 : above[i - step];
    const auto distance = [&](int value) { return std::abs(a + b - c - value); };
    const int paeth = distance(a) <= std::min(distance(b), distance(c)) ? a
                      : distance(b) <= distance(c)                      ? b
                                                                        : c;
    out += char(row[i] - std::array{0, a, b, (a + b) / 2, paeth}[filter]);
  }
  return out;
}

/// The filtered rows of `samples`, with the filters in turn, and runs of one to five Paeth rows.
std::string scanlines(const std::vector<int>& samples, Size size, Layout layout, bool interlaced) {
  const std::string passes = "1646264677777777565656567777777736463646777777775656565677777777";
  std::string out;
  const std::string filters = "04144244434444044444123";
  int turn = size.width;
  for (char pass = '1'; pass <= (interlaced ? '7' : '1'); ++pass) {
    std::vector<int> above;
    for (int y = 0; y < size.height; ++y) {
      std::vector<int> row;
      int bits = 0;
      for (int i = 0; i < size.width * layout.channels; ++i) {
        if (interlaced && passes[y % 8 * 8 + i / layout.channels % 8] != pass) continue;
        for (int bit = layout.depth - 1; bit >= 0; --bit, ++bits) {
          if (bits % 8 == 0) row.push_back(0);
          row.back() |= (samples[y * size.width * layout.channels + i] >> bit & 1) << (7 - bits % 8);
        }
      }
      if (row.empty()) continue;
      above.resize(row.size());
      out += filtered(row, above, filters[turn++ % filters.size()] - '0',
                      (layout.channels * layout.depth + 7) / 8);
      above = row;
    }
  }
  return out;
}

TEST_CASE("every PNG layout, filter and interlacing is read exactly on every SIMD target") {
  const Layout layout = GENERATE(values<Layout>({{0, 1, 1},
                                                 {0, 1, 2},
                                                 {0, 1, 4},
                                                 {0, 1, 8},
                                                 {0, 1, 16},
                                                 {2, 3, 8},
                                                 {2, 3, 16},
                                                 {3, 1, 1},
                                                 {3, 1, 2},
                                                 {3, 1, 4},
                                                 {3, 1, 8},
                                                 {4, 2, 8},
                                                 {4, 2, 16},
                                                 {6, 4, 8},
                                                 {6, 4, 16}}));
  const Size size = GENERATE(Size{1, 1}, Size{3, 2}, Size{21, 19}, Size{2, 70});
  const bool interlaced = GENERATE(false, true);
  const bool keyed = layout.channels % 2 == 1 && GENERATE(false, true);
  CAPTURE(layout.color_type, layout.depth, size.width, interlaced, keyed);
  const int white = (1 << layout.depth) - 1;
  std::mt19937 random(1);
  std::vector<int> samples(size.pixels() * layout.channels);
  // Runs of close values, so that Paeth has ties to break.
  for (int& sample : samples)
    sample = static_cast<int>(random() & white & (random() % 2 == 0 ? 0x0303 : 0xffff));

  std::string file = png_of(size, layout, interlaced, zipped(scanlines(samples, size, layout, interlaced)));
  const bool indexed = layout.color_type == 3;
  std::string key;
  for (int c = 0; c < layout.channels; ++c) key += {char(samples[c] >> 8), char(samples[c])};
  if (keyed) file = with_chunk(file, "tRNS", indexed ? "\x33" : key);
  std::string palette;
  for (int i = 0; indexed && i <= white; ++i) palette += {char(i), char(255 - i), 51};
  if (indexed) file = with_chunk(file, "PLTE", palette);

  const SampleType type = layout.depth == 16 ? SampleType::u16 : SampleType::u8;
  const bool alpha = keyed || layout.channels % 2 == 0;
  const bool grey = !indexed && layout.channels < 3;
  const Frame expected =
      painted(size, grey ? PixelFormat::grey(type, alpha) : PixelFormat::rgb(type, alpha), [&](int x, int y) {
        const int* p = &samples[(y * size.width + x) * layout.channels];
        if (indexed) return Rgba{p[0] / 255.0, 1 - p[0] / 255.0, 0.2, p[0] == 0 ? 0.2 : 1};
        const auto value = [&](int c) { return double(p[std::min(c, layout.channels - 1)]) / white; };
        return Rgba{value(0), value(1), value(2),
                    keyed ? double(!std::equal(p, p + layout.channels, samples.begin())) : value(3)};
      });
  for (const std::string& target : simd_targets()) {
    select_simd(target);
    CHECK(identical(decoded(file), expected));
  }
  select_simd("best");
}

TEST_CASE("a malformed PNG is refused with its cause") {
  const Layout grey{0, 1, 8};
  const auto png = [&](const std::string& rows, Layout layout) {
    return png_of({2, 1}, layout, false, zipped(rows));
  };
  const std::string sound = png("\0ab"s, grey);
  CHECK(pixel(decoded(sound), 1, 0)[0] == 'b' / 255.0);
  CHECK_THROWS_WITH(decoded(png("\0ab"s, {1, 1, 8})), mentions("no colour type 1"));
  CHECK_THROWS_WITH(decoded(png("\0ab"s, {2, 3, 4})), mentions("no bit depth 4"));
  CHECK_THROWS_WITH(decoded(png("\0ab"s, {0, 1, 0})), mentions("no bit depth 0"));
  CHECK_THROWS_WITH(decoded(png("\5ab"s, grey)), mentions("unknown filter"));
  CHECK_THROWS_WITH(decoded(png("\0a"s, grey)), mentions("too few pixels"));
  CHECK_THROWS_WITH(decoded(png(std::string(1 << 20, '\0'), grey)), mentions("far more data"));
  CHECK_THROWS_WITH(decoded(png("\0\0\0"s, {3, 1, 8})), mentions("palette is missing"));
  CHECK_THROWS_WITH(decoded(with_chunk(png("\0\0\1"s, {3, 1, 8}), "PLTE", "rgb")),
                    mentions("outside its palette"));
  CHECK_THROWS_WITH(decoded(png_of({2, 1}, grey, false, "")), mentions("no pixels"));
  CHECK_THROWS_WITH(decoded(with_chunk(sound, "WHAT", "")), mentions("unknown kind"));
  CHECK_THROWS_WITH(decoded(std::string(sound).erase(4, 1)), mentions("line endings"));
  CHECK_THROWS_WITH(decoded(png_of({40000, 1}, grey, false, "x")), mentions("40000x1 is outside the limits"));

  std::string stream = zipped("\0ab"s);
  CHECK_THROWS_WITH(decoded(png_of({2, 1}, grey, false, stream.substr(0, stream.size() - 2))),
                    mentions("ends early"));
  stream.back() ^= 1;
  CHECK_THROWS_WITH(decoded(png_of({2, 1}, grey, false, stream)), mentions("corrupt"));
  for (std::size_t i = 0; i < sound.size(); ++i) {
    std::string flipped = sound;
    flipped[i] ^= 4;
    CHECK_THROWS_AS(decoded(flipped), MediaError);
  }
}

TEST_CASE("a written PNG keeps every sample, whatever the threads and the SIMD target") {
  const auto type = GENERATE(SampleType::u8, SampleType::u16);
  const PixelFormat format = GENERATE_COPY(PixelFormat::grey(type), PixelFormat::grey(type, true),
                                           PixelFormat::rgb(type), PixelFormat::rgb(type, true));
  const Size size = GENERATE(Size{1, 1}, Size{1, 70}, Size{701, 903});
  // Noisy, flat and shaded thirds, so that strips differ in their method.
  const Frame frame = random_frame(size, format, 2);
  const Frame smooth = shaded({size.width, size.height / 3 + 1}, format);
  for (int y = 0; y < size.height / 3; ++y) {
    std::memcpy(frame.row(y), smooth.row(y), frame.row_bytes());
    std::memset(frame.row(size.height / 3 + y), y / 9, frame.row_bytes());
  }
  const std::string file = encode_still(frame, StillFormat::png);
  CHECK(identical(decoded(file), frame));

  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 7);
  for (const int threads : {1, 7}) {
    CHECK(tbb::task_arena(threads).execute([&] { return encode_still(frame, StillFormat::png) == file; }));
  }
  for (const std::string& target : simd_targets()) {
    select_simd(target);
    CHECK((encode_still(frame, StillFormat::png) == file));
  }
  select_simd("best");
}

TEST_CASE("the widest PNG rows fit in a strip") {
  const Frame frame = random_frame({max_frame_side, 3}, PixelFormat::rgb(SampleType::u16, true), 3);
  CHECK(identical(decoded(encode_still(frame, StillFormat::png)), frame));
}

TEST_CASE("a PNG is stored as grey only when that is allowed and loses nothing") {
  const PixelFormat format = PixelFormat::rgb(SampleType::u16, true);
  const Frame grey = painted({9, 5}, format, [](int x, int y) {
    return Rgba{x / 9.0, x / 9.0, x / 9.0, y / 5.0};
  });
  const Frame small = decoded(encode_still(grey, StillFormat::png, {.allow_grey = true}));
  CHECK(small.format == PixelFormat::grey(SampleType::u16, true));
  CHECK(worst_difference(small, grey) == 0);
  CHECK(decoded(encode_still(grey, StillFormat::png)).format == format);
  CHECK(allows_grey(small));
  CHECK_FALSE(allows_grey(grey));

  grey.row<std::uint16_t>(4)[8 * 4 + 2] += 1;
  CHECK(identical(decoded(encode_still(grey, StillFormat::png, {.allow_grey = true})), grey));
  CHECK(allows_grey(grey));
}

TEST_CASE("an HDR PNG is described by its code points, unless it is data") {
  const std::string file =
      with_chunk(encode_still(shaded({4, 4}, PixelFormat::rgb(SampleType::u16)), StillFormat::png), "cICP",
                 "\x09\x10\0\1"s);
  CHECK(decoded(file).format.transfer == Transfer::pq);
  CHECK(decoded(file).format.primaries == Primaries::bt2020);
  CHECK(decoded(file, {.as_data = true}).format == PixelFormat::rgb(SampleType::u16));
}

}  // namespace
}  // namespace halation::test
