#include <cstring>
#include <random>

#include "still/pictures.h"

namespace halation::test {
namespace {

using namespace std::string_literals;

constexpr Size size{37, 23};

/// Has FFmpeg convert the file `from`, and returns the result's bytes.
std::string ffmpeg(const Scratch& scratch, const std::string& from, const std::string& arguments,
                   const std::string& to) {
  const Outcome outcome = scratch.run("ffmpeg -v error -y -i " + from + " " + arguments + " " + to);
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  return scratch.read(to);
}

/// Every cut must be refused, and changed bytes must do nothing worse than that.
void check_damage(const std::string& file) {
  for (const std::size_t length :
       {std::size_t{0}, std::size_t{7}, std::size_t{30}, file.size() / 2, file.size() - 30}) {
    CAPTURE(length, file.size());
    CHECK_THROWS_AS(decoded(file.substr(0, length)), MediaError);
  }
  std::mt19937 random(4);
  for (int i = 0; i < 40; ++i) {
    std::string changed = file;
    changed[random() % changed.size()] ^= 1 << random() % 8;
    try {
      const Size read = decoded(changed).size;
      CHECK(size_is_allowed(read.width, read.height));
    } catch (const MediaError& error) {
      CHECK_THAT(error.what(), mentions("picture: "));
    }
  }
}

TEST_CASE("FFmpeg's files are read by their content, and refused when cut short") {
  struct Case {
    std::string name;
    std::string arguments;
    PixelFormat format;
    double tolerance = 0;
  };
  const PixelFormat rgb = PixelFormat::rgb();
  const PixelFormat rgba = PixelFormat::rgb(SampleType::u8, true);
  const PixelFormat deep = PixelFormat::rgb(SampleType::u16);
  const Case test = GENERATE_COPY(values<Case>({
      {"a.png", "-pred mixed", rgba},
      {"a.jpg", "-q:v 1 -pix_fmt yuvj444p", rgb, 12},
      {"a.bmp", "", rgb},
      {"a.tga", "", rgba},
      {"a.tga", "-rle 0", PixelFormat::grey()},
      {"a.webp", "-lossless 1 -pix_fmt bgra", rgba},
      {"a.tif", "-compression_algo lzw", rgba},
      {"a.tif", "-compression_algo deflate", deep},
      {"a.tif", "-compression_algo raw", PixelFormat::grey(SampleType::u16)},
      {"a.tif", "-vf split[a][b],[a]palettegen[p],[b][p]paletteuse=none", rgb},
      {"a.gif", "-vf split[a][b],[a]palettegen[p],[b][p]paletteuse=none", rgb},
      {"a.ppm", "", rgb},
      {"a.ppm", "", deep},
      {"a.pgm", "", PixelFormat::grey()},
      {"a.qoi", "", rgba},
  }));
  CAPTURE(test.name, test.arguments, test.format.bits);
  const Scratch scratch;
  const Frame source = shaded(size, test.format);
  write_still(scratch / "source.png", source, StillFormat::png);
  const std::string file = ffmpeg(scratch, "source.png", test.arguments, test.name);

  const std::filesystem::path misnamed = scratch.write("misnamed.TXT", file);
  const Still still = read_still(misnamed);
  CHECK(still.format == still_format_of_extension(test.name.substr(1)));
  CHECK(identify(misnamed).kind == MediaKind::still);
  CHECK(still.frame.format == test.format);
  // How well a palette fits is FFmpeg's affair, so such files are held to FFmpeg's own reading of them.
  const bool has_palette = test.arguments.find("palette") != std::string::npos;
  const Frame expected =
      has_palette ? decoded(ffmpeg(scratch, test.name, "-frames:v 1 -pix_fmt rgb24", "read.png")) : source;
  CHECK(worst_difference(still.frame, expected) <= test.tolerance);
  check_damage(file);
}

TEST_CASE("FFmpeg reads the files that are written") {
  const auto format =
      GENERATE(StillFormat::png, StillFormat::jpeg, StillFormat::bmp, StillFormat::tga, StillFormat::webp);
  const bool alpha = GENERATE(false, true);
  const std::string name = "out." + std::string(extension_of(format));
  CAPTURE(name, alpha);
  const Scratch scratch;
  const Frame source = shaded(size, still_pixel_format(format, PixelFormat::rgb(SampleType::u8, alpha)));
  CHECK(source.format.alpha == (alpha && format != StillFormat::jpeg));
  write_still(scratch / name, source, format);
  const bool is_top_down_tga = format == StillFormat::tga && (scratch.read(name)[17] & 32) != 0;
  CHECK(is_top_down_tga == (format == StillFormat::tga));

  const Frame seen = Frame::allocate(size, PixelFormat::rgb(SampleType::u8, true));
  const std::string pixels = ffmpeg(scratch, name, "-f rawvideo -pix_fmt rgba", "seen.raw");
  REQUIRE(pixels.size() == seen.row_bytes() * size.height);
  std::memcpy(seen.row(0), pixels.data(), pixels.size());
  const double tolerance = format == StillFormat::jpeg ? 8 : 0;
  CHECK(worst_difference(seen, source) <= tolerance);
  CHECK(worst_difference(read_still(scratch / name).frame, source) <= tolerance);
}

TEST_CASE("a writer asks for the source's depth where it can store it") {
  const PixelFormat ten_bits{.model = ColorModel::yuv, .type = SampleType::u16, .bits = 10};
  CHECK(still_pixel_format(StillFormat::png, ten_bits) == PixelFormat::rgb(SampleType::u16));
  CHECK(still_pixel_format(StillFormat::png, PixelFormat::grey()) == PixelFormat::rgb());
  CHECK(still_pixel_format(StillFormat::webp, ten_bits) == PixelFormat::rgb());
  CHECK(still_pixel_format(StillFormat::exr, ten_bits).type == SampleType::f32);
  CHECK(still_pixel_format(StillFormat::exr, ten_bits).transfer == Transfer::linear);
}

TEST_CASE("quality trades size for likeness") {
  const auto format = GENERATE(StillFormat::jpeg, StillFormat::webp);
  const Frame source = shaded({96, 64}, PixelFormat::rgb());
  const std::string low = encode_still(source, format, {.quality = 10});
  const std::string high = encode_still(source, format, {.quality = 98});
  CHECK(low.size() < high.size());
  CHECK(worst_difference(decoded(high), source) < worst_difference(decoded(low), source));
}

TEST_CASE("what a format cannot hold is refused") {
  const Scratch scratch;
  const Frame wide = shaded({16384, 1}, PixelFormat::rgb());
  CHECK_THROWS_WITH(write_still(scratch / "a.webp", wide, StillFormat::webp),
                    mentions("a.webp: WebP holds at most"));
  CHECK_THROWS_AS(write_still(scratch / "a.qoi", wide, StillFormat::qoi), UsageError);
  CHECK(std::filesystem::is_empty(scratch.path()));
}

TEST_CASE("PNM may be text, one bit, or have any maximum") {
  const auto levels = [](const std::string& file) {
    const Frame frame = decoded(file);
    return std::array{pixel(frame, 0, 0)[0], pixel(frame, 1, 0)[0]};
  };
  CHECK(levels("P1\n2 1\n10") == std::array{0.0, 1.0});
  CHECK(levels("P4\n2 1\n\x40") == std::array{1.0, 0.0});
  CHECK(levels("P2\r\n# note\r\n2 1\r\n5\r\n1 5\r\n") == std::array{0.2, 1.0});
  CHECK(levels("P5 2 1 1000\n\0\xc8\x03\xe8"s) == std::array{0.2, 1.0});
  CHECK(pixel(decoded("P3 1 1 5 1 2 3"), 0, 0) == Rgba{0.2, 0.4, 0.6, 1});
  CHECK_THROWS_WITH(decoded("P2 2 1 5 1 6"), mentions("above its maximum"));
  CHECK_THROWS_WITH(decoded("P2 2 1 5 1 "), mentions("ends early"));
}

TEST_CASE("Radiance HDR is linear and keeps values above white") {
  std::string file = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9 +X 16\n";
  for (int y = 0; y < 9; ++y) file += "\2\2\0\x10\x90\x80\x90\x40\x90\x20\x90\x83"s;
  const Frame frame = decoded(file);
  CHECK(frame.format.transfer == Transfer::linear);
  CHECK(pixel(frame, 15, 8) == Rgba{4, 2, 1, 1});
  check_damage(file);
}

TEST_CASE("a size past the limits is refused from the header alone") {
  const std::string file =
      GENERATE("P6 30000 30000 255\n"s, "qoif\0\0\x75\x30\0\0\x75\x30\3\0"s,
               "\0\0\2\0\0\0\0\0\0\0\0\0\x30\x75\x30\x75\x18\0"s,
               "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 30000\n"s,
               "BM\0\0\0\0\0\0\0\0\x1a\0\0\0\x0c\0\0\0\x30\x75\x30\x75\1\0\x18\0"s,
               "\xff\xd8\xff\xc0\0\x0b\x08\x75\x30\x75\x30\1\1\x11\0\xff\xda\0\x08\1\1\0\0\x3f\0"s);
  CHECK_THROWS_WITH(decoded(file), mentions("30000x30000 is outside the limits"));
}

TEST_CASE("clips, animations and other files are told from stills") {
  const Scratch scratch;
  REQUIRE(scratch
              .run("ffmpeg -v error -f lavfi -i testsrc=s=32x32:d=0.2 a.gif a.apng a.mp4 a.mkv a.avi a.ts "
                   "-pix_fmt yuv420p a.y4m a.webp")
              .status == 0);
  for (const char* name : {"a.gif", "a.apng", "a.mp4", "a.mkv", "a.avi", "a.ts", "a.y4m"}) {
    CAPTURE(name);
    CHECK(identify(scratch / name).kind == MediaKind::clip);
  }
  CHECK(read_still(scratch / "a.gif").frame.size == Size{32, 32});
  CHECK_THROWS_WITH(read_still(scratch / "a.mp4"), mentions("this is a clip"));
  CHECK_THROWS_WITH(read_still(scratch / "a.webp"), mentions("animated WebP"));

  for (const char* text : {"", "BMW's service notes for the year", "P1 tasks are urgent", "Good morning"}) {
    CHECK(identify_bytes(text).kind == MediaKind::unknown);
  }
  CHECK(has_media_extension("shot.PNG"));
  CHECK(has_media_extension("clip.mov"));
  CHECK_FALSE(has_media_extension("notes.txt"));
  CHECK_FALSE(has_media_extension("shot.png.import"));
  CHECK_FALSE(has_media_extension("Makefile"));
  CHECK_THROWS_WITH(read_still(scratch / "missing.png"), mentions("missing.png: cannot read"));
  CHECK_THROWS_WITH(read_still(scratch.path()), mentions("Is a directory"));
  CHECK_THROWS_WITH(decoded("version https://git-lfs.github.com/spec/v1\n"), mentions("git lfs pull"));
}

}  // namespace
}  // namespace halation::test
