#include <endian.h>
#include <tiffio.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>

#include "image/memory.h"
#include "media/still/codecs.h"
#include "media/still/pixels.h"

namespace halation {
namespace {

/// libtiff reading from memory, with its messages kept off the terminal.
class Tiff {
 public:
  explicit Tiff(std::string_view bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, &warning_);
    file_.reset(TIFFClientOpenExt(
        "TIFF", "r", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t tiff) -> toff_t { return self(tiff).bytes_.size(); },
        nullptr, nullptr, options.get()));
    require(file_ != nullptr);
    // libtiff only warns when it drops a tag, or guesses at it, because the file ends.
    if (read_past_end_) throw Damaged(ends_early);
  }
  Tiff(const Tiff&) = delete;
  Tiff& operator=(const Tiff&) = delete;

  TIFF* get() const { return file_.get(); }

  template <class Value = std::uint16_t>
  Value tag(std::uint32_t id) const {
    Value value{};
    TIFFGetFieldDefaulted(get(), id, &value);
    return value;
  }

  void require(bool success) const {
    if (!success) throw Damaged(read_past_end_ ? ends_early : error_);
  }

 private:
  static Tiff& self(thandle_t tiff) { return *static_cast<Tiff*>(tiff); }

  static tmsize_t read(thandle_t handle, void* out, tmsize_t size) {
    Tiff& tiff = self(handle);
    const std::size_t count =
        tiff.bytes_.copy(static_cast<char*>(out), size, std::min<toff_t>(tiff.at_, tiff.bytes_.size()));
    tiff.read_past_end_ |= count < std::size_t(size);
    tiff.at_ += count;
    return count;
  }
  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    Tiff& tiff = self(handle);
    return tiff.at_ = offset + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tiff.at_ : tiff.bytes_.size());
  }
  static int keep_message(TIFF*, void* message, const char*, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    *static_cast<std::string*>(message) = text.data();
    return 1;
  }

  std::string_view bytes_;
  toff_t at_ = 0;
  bool read_past_end_ = false;
  std::string error_ = "its structure is malformed";
  std::string warning_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> file_{nullptr, TIFFClose};
};

/// The sample type of a file whose samples can be copied as they are.
std::optional<SampleType> plain_sample_type(const Tiff& tiff) {
  const int bits = tiff.tag(TIFFTAG_BITSPERSAMPLE);
  const int kind = tiff.tag(TIFFTAG_SAMPLEFORMAT);
  if (kind == SAMPLEFORMAT_IEEEFP && bits == 32) return SampleType::f32;
  if (kind == SAMPLEFORMAT_UINT && bits == 16) return SampleType::u16;
  if (kind == SAMPLEFORMAT_UINT && bits == 8) return SampleType::u8;
  return std::nullopt;
}

/// Fills `frame` with the first of each pixel's samples, from strips or tiles, interleaved or in planes.
void copy_samples(const Tiff& tiff, const Frame& frame) {
  const bool tiled = TIFFIsTiled(tiff.get()) != 0;
  const Size block =
      tiled ? checked_size(tiff.tag<std::uint32_t>(TIFFTAG_TILEWIDTH),
                           tiff.tag<std::uint32_t>(TIFFTAG_TILELENGTH))
            : checked_size(
                  frame.size.width,
                  std::min<std::uint32_t>(tiff.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), frame.size.height));
  const bool planar = tiff.tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const std::size_t out_step = frame.format.pixel_bytes();
  const std::size_t in_step = frame.format.sample_bytes() * (planar ? 1 : tiff.tag(TIFFTAG_SAMPLESPERPIXEL));
  const std::size_t wanted = planar ? in_step : out_step;
  const std::shared_ptr<void> buffer = allocate_pixels(block.pixels() * in_step);
  for (int plane = 0; plane < (planar ? frame.format.channels() : 1); ++plane) {
    for (int top = 0; top < frame.size.height; top += block.height) {
      for (int left = 0; left < frame.size.width; left += block.width) {
        const int rows = std::min(block.height, frame.size.height - top);
        const int columns = std::min(block.width, frame.size.width - left);
        const tmsize_t bytes = in_step * block.width * (tiled ? block.height : rows);
        tiff.require(bytes ==
                     (tiled
                          ? TIFFReadEncodedTile(tiff.get(), TIFFComputeTile(tiff.get(), left, top, 0, plane),
                                                buffer.get(), bytes)
                          : TIFFReadEncodedStrip(tiff.get(), TIFFComputeStrip(tiff.get(), top, plane),
                                                 buffer.get(), bytes)));
        for (int y = 0; y < rows; ++y) {
          const std::uint8_t* in = static_cast<std::uint8_t*>(buffer.get()) + in_step * block.width * y;
          std::uint8_t* out = frame.row(top + y) + left * out_step + plane * wanted;
          if (in_step == out_step) {
            std::memcpy(out, in, columns * out_step);
          } else {
            for (int x = 0; x < columns; ++x) std::memcpy(out + x * out_step, in + x * in_step, wanted);
          }
        }
      }
    }
  }
}

/// Palettes, YCbCr, Lab and few bits, which libtiff turns into premultiplied 8-bit RGBA.
Frame read_as_rgba(const Tiff& tiff, Size size) {
  std::array<char, 1024> reason{};
  if (TIFFRGBAImageOK(tiff.get(), reason.data()) == 0) {
    throw Unsupported(std::string("this kind of TIFF cannot be read (") + reason.data() +
                      "). Export it as PNG or EXR.");
  }
  Frame frame = Frame::allocate(size, interleaved_format(4));
  auto* pixels = frame.row<std::uint32_t>(0);
  tiff.require(TIFFReadRGBAImageOriented(tiff.get(), size.width, size.height, pixels,
                                         tiff.tag(TIFFTAG_ORIENTATION), 1) != 0);
  std::transform(pixels, pixels + size.pixels(), pixels, [](std::uint32_t abgr) { return htole32(abgr); });
  return frame;
}

}  // namespace

Decoded decode_tiff(std::string_view bytes, const ReadOptions& options) {
  const Tiff tiff(bytes);
  const Size size =
      checked_size(tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH));
  Decoded decoded{.orientation = tiff.tag(TIFFTAG_ORIENTATION)};
  std::uint32_t profile_size = 0;
  const char* profile = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &profile_size, &profile) != 0)
    decoded.icc_profile.assign(profile, profile_size);

  std::uint16_t extras = 0;
  const std::uint16_t* extra_kinds = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extras, &extra_kinds);
  const int extra = extras > 0 ? extra_kinds[0] : EXTRASAMPLE_UNSPECIFIED;
  const bool alpha = extra != EXTRASAMPLE_UNSPECIFIED;
  const int model = tiff.tag(TIFFTAG_PHOTOMETRIC);
  const int colours = tiff.tag(TIFFTAG_SAMPLESPERPIXEL) - extras;
  const std::optional<SampleType> type = plain_sample_type(tiff);
  bool premultiplied = extra == EXTRASAMPLE_ASSOCALPHA;

  if (model == PHOTOMETRIC_SEPARATED && colours == 4 && type == SampleType::u8) {
    decoded.cmyk = true;
    premultiplied = false;
    decoded.frame = Frame::allocate(size, interleaved_format(4));
    copy_samples(tiff, decoded.frame);
    std::uint8_t* ink = decoded.frame.row(0);
    std::transform(ink, ink + 4 * size.pixels(), ink, [](std::uint8_t amount) { return 255 - amount; });
  } else if (type && ((model == PHOTOMETRIC_MINISBLACK && colours == 1) ||
                      (model == PHOTOMETRIC_RGB && colours == 3))) {
    decoded.frame = Frame::allocate(size, interleaved_format(colours + (alpha ? 1 : 0), *type));
    copy_samples(tiff, decoded.frame);
  } else {
    decoded.frame = repacked(read_as_rgba(tiff, size), PixelFormat::rgb(SampleType::u8, alpha));
    premultiplied = true;
  }
  if (premultiplied && !options.as_data) unpremultiply(decoded.frame);
  return decoded;
}

}  // namespace halation
