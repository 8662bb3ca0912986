// jpeglib.h needs FILE and size_t.
#include <cstdio>

#include <jpeglib.h>
#include <lcms2.h>
#include <tiffio.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "still/pictures.h"

namespace halation::test {
namespace {

using namespace std::string_literals;

std::string with_marker(std::string jpeg, int app, const std::string& data) {
  const std::size_t length = data.size() + 2;
  return jpeg.insert(2, std::string{'\xff', char(0xe0 + app), char(length >> 8), char(length)} + data);
}

std::string exif_of(int orientation, bool big) {
  return big ? "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s + char(orientation) + "\0\0"s
             : "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + char(orientation) + "\0\0\0"s;
}

std::string bytes_of(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  return bytes;
}

/// Linear light, in grey or with Display P3's primaries.
std::string linear_profile(bool grey) {
  cmsToneCurve* line = cmsBuildGamma(nullptr, 1);
  const std::array curves{line, line, line};
  const cmsCIExyY white{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE p3{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
  std::string bytes = bytes_of(grey ? cmsCreateGrayProfile(cmsD50_xyY(), line)
                                    : cmsCreateRGBProfile(&white, &p3, curves.data()));
  cmsFreeToneCurve(line);
  return bytes;
}

/// A PNG whose profile is one stored deflate block.
std::string tagged_png(const Frame& frame, const std::string& profile) {
  const std::size_t size = profile.size();
  std::string chunk =
      "name\0\0\x78\1\1"s + std::string{char(size), char(size >> 8), char(~size), char(~size >> 8)} + profile;
  append_big_endian(chunk, adler32(1, reinterpret_cast<const Bytef*>(profile.data()), size));
  return with_chunk(encode_still(frame, StillFormat::png), "iCCP", chunk);
}

double srgb(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

/// A progressive JPEG of one colour, stored in the colour space `stored`.
std::string progressive_jpeg(const std::vector<JSAMPLE>& color, J_COLOR_SPACE given, J_COLOR_SPACE stored) {
  jpeg_error_mgr errors;
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &data, &size);
  jpeg.image_width = jpeg.image_height = 1;
  jpeg.input_components = static_cast<int>(color.size());
  jpeg.in_color_space = given;
  jpeg_set_defaults(&jpeg);
  jpeg_set_colorspace(&jpeg, stored);
  jpeg_set_quality(&jpeg, 100, TRUE);
  jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  auto* row = const_cast<JSAMPLE*>(color.data());
  jpeg_write_scanlines(&jpeg, &row, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string bytes(data, data + size);
  std::free(data);
  return bytes;
}

Frame flat(const Rgba& color) {
  return painted({1, 1}, PixelFormat::rgb(), [&](int, int) { return color; });
}

TEST_CASE("EXIF orientation is applied") {
  // Where each orientation shows the stored picture's first row, and its first column.
  constexpr std::array<std::string_view, 9> sides{"", "tl", "tr", "br", "bl", "lt", "rt", "rb", "lb"};
  const int orientation = GENERATE(range(1, 9));
  const std::string jpeg = encode_still(random_frame({35, 18}, PixelFormat::rgb(), 5), StillFormat::jpeg);
  const Frame stored = decoded(jpeg);
  const Size size = orientation < 5 ? Size{35, 18} : Size{18, 35};
  const Frame expected = painted(size, stored.format, [&](int x, int y) {
    const auto from = [&](char side) {
      return side == 't' ? y : side == 'l' ? x : side == 'b' ? size.height - 1 - y : size.width - 1 - x;
    };
    return pixel(stored, from(sides[orientation][1]), from(sides[orientation][0]));
  });
  CHECK(identical(decoded(with_marker(jpeg, 1, "Exif\0\0"s + exif_of(orientation, true))), expected));
  CHECK(identical(
      decoded(with_chunk(encode_still(stored, StillFormat::png), "eXIf", exif_of(orientation, false))),
      expected));
  CHECK(identical(
      decoded(with_marker(jpeg, 1, "Exif\0\0"s + exif_of(orientation, true).substr(0, 12 + orientation))),
      stored));
}

TEST_CASE("an ICC profile is converted to sRGB, and alpha kept") {
  const auto type = GENERATE(SampleType::u8, SampleType::u16);
  const bool grey = GENERATE(false, true);
  const Frame source = painted({16, 16}, grey ? PixelFormat::grey(type, true) : PixelFormat::rgb(type, true),
                               [](int x, int y) {
                                 return Rgba{0.2 + x / 40.0, 0.2 + y / 40.0, 0.3, x / 16.0};
                               });
  const Frame expected = painted(source.size, source.format, [&](int x, int y) {
    const auto [r, g, b, a] = pixel(source, x, y);
    return Rgba{srgb(1.22494 * r - 0.22494 * g), srgb(1.04206 * g - 0.04206 * r),
                srgb(1.09827 * b - 0.01964 * r - 0.07863 * g), a};
  });
  const std::string file = tagged_png(source, linear_profile(grey));
  CHECK(worst_difference(decoded(file), expected) <= (type == SampleType::u8 ? 1.01 : 0.1));
  CHECK(identical(decoded(file, {.as_data = true}), source));
}

TEST_CASE("a JPEG's profile is applied too") {
  const std::string jpeg = encode_still(flat({0.2, 0.2, 0.2, 1}), StillFormat::jpeg);
  const Frame seen = decoded(with_marker(jpeg, 2, "ICC_PROFILE\0\1\1"s + linear_profile(false)));
  CHECK(worst_difference(seen, flat({srgb(0.2), srgb(0.2), srgb(0.2), 1})) <= 1.01);
}

TEST_CASE("an sRGB, malformed or misplaced profile changes no pixel") {
  const Frame source = random_frame({64, 64}, PixelFormat::rgb(SampleType::u16), 6);
  for (const std::string& profile : {bytes_of(cmsCreate_sRGBProfile()), "nonsense"s, linear_profile(true)}) {
    CHECK(identical(decoded(tagged_png(source, profile)), source));
  }
}

TEST_CASE("grey, CMYK and progressive JPEGs are read") {
  const Frame grey = decoded(progressive_jpeg({51}, JCS_GRAYSCALE, JCS_GRAYSCALE));
  CHECK(grey.format == PixelFormat::grey());
  CHECK(pixel(grey, 0, 0)[0] == 0.2);
  for (const J_COLOR_SPACE stored : {JCS_CMYK, JCS_YCCK}) {
    // Adobe's convention: 255 is no ink.
    const std::string file = progressive_jpeg({255, 128, 0, 204}, JCS_CMYK, stored);
    CHECK(worst_difference(decoded(file), flat({0.8, 0.4, 0, 1})) <= 2);
    CHECK_THROWS_WITH(decoded(file.substr(0, file.rfind("\xff\xda"))), mentions("ends early"));
  }
}

TEST_CASE("a JPEG with lost data is refused, and one with a trailer is not") {
  const std::string file = encode_still(random_frame({64, 64}, PixelFormat::rgb(), 7), StillFormat::jpeg);
  CHECK_THROWS_WITH(decoded(std::string(file).erase(file.size() / 2, 2000)), mentions("damaged JPEG"));
  CHECK(identical(decoded(file + "a phone's motion clip"), decoded(file)));
}

TEST_CASE("a tiled, planar, premultiplied, turned TIFF is read") {
  const Scratch scratch;
  TIFF* tiff = TIFFOpen((scratch / "a.tif").c_str(), "wb");
  for (const auto& [tag, value] : std::map<int, int>{{TIFFTAG_IMAGEWIDTH, 20},
                                                     {TIFFTAG_IMAGELENGTH, 18},
                                                     {TIFFTAG_BITSPERSAMPLE, 32},
                                                     {TIFFTAG_SAMPLESPERPIXEL, 4},
                                                     {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP},
                                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                                     {TIFFTAG_TILEWIDTH, 16},
                                                     {TIFFTAG_TILELENGTH, 16},
                                                     {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE},
                                                     {TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT}}) {
    TIFFSetField(tiff, tag, value);
  }
  const std::uint16_t premultiplied = EXTRASAMPLE_ASSOCALPHA;
  TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &premultiplied);
  for (int tile = 0; tile < 16; ++tile) {
    std::vector<float> samples(256, tile < 12 ? float(tile) : 0.5F);
    TIFFWriteEncodedTile(tiff, tile, samples.data(), 1024);
  }
  TIFFClose(tiff);
  const Frame frame = read_still(scratch / "a.tif").frame;
  CHECK(frame.format.transfer == Transfer::linear);
  CHECK(pixel(frame, 15, 2) == Rgba{0, 8, 16, 0.5});
  CHECK(pixel(frame, 16, 1) == Rgba{6, 14, 22, 0.5});
}

}  // namespace
}  // namespace halation::test
