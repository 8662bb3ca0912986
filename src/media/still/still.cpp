#include "media/still/still.h"

#include <fmt/core.h>

#include <new>
#include <stdexcept>
#include <utility>

#include "base/text.h"
#include "media/still/codecs.h"
#include "media/still/color_profile.h"
#include "media/still/input_file.h"
#include "media/still/orientation.h"
#include "media/still/pixels.h"

namespace halation {
namespace {

constexpr int default_jpeg_quality = 95;

StillFormat format_of(std::string_view bytes, const std::string& name) {
  const Identity identity = identify_bytes(bytes);
  if (identity.format) return *identity.format;
  if (identity.kind == MediaKind::clip)
    throw MediaError(name + ": this is a clip, where a still is needed. Use one of its frames.");
  if (bytes.empty()) throw MediaError(name + ": it is empty. Copy or export it again.");
  if (bytes.starts_with("version https://git-lfs")) {
    throw MediaError(name + ": this is a Git LFS pointer, not the picture. Run 'git lfs pull'.");
  }
  throw MediaError(name +
                   ": it is damaged, or is not a PNG, JPEG, BMP, TGA, GIF, WebP, TIFF, HDR, PNM, QOI or EXR "
                   "picture. Export it as one of those.");
}

Decoded decode(std::string_view bytes, StillFormat format, const ReadOptions& options) {
  if (!options.layer.empty() && format != StillFormat::exr) {
    throw UsageError(fmt::format("there is no layer '{}', since only EXR files have layers.", options.layer));
  }
  switch (format) {
    case StillFormat::png:
      return decode_png(bytes);
    case StillFormat::jpeg:
      return decode_jpeg(bytes);
    case StillFormat::webp:
      return decode_webp(bytes);
    case StillFormat::exr:
      return decode_exr(bytes, options);
    case StillFormat::tiff:
      return decode_tiff(bytes, options);
    case StillFormat::pnm:
      return decode_pnm(bytes);
    case StillFormat::qoi:
      return decode_qoi(bytes);
    default:
      return decode_with_stb(bytes, format);
  }
}

Frame finished(Decoded& decoded, const ReadOptions& options) {
  Frame& frame = decoded.frame;
  if (options.as_data) {
    decoded.icc_profile.clear();
    frame.format = interleaved_format(frame.format.channels(), frame.format.type);
  }
  if (decoded.cmyk) {
    frame = cmyk_to_srgb(frame, std::exchange(decoded.icc_profile, {}));
  } else if (!options.keep_profile) {
    convert_to_srgb(frame, std::exchange(decoded.icc_profile, {}));
  }
  return upright(frame, decoded.orientation);
}

}  // namespace

Still decode_still(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  const StillFormat format = format_of(bytes, name);
  try {
    Decoded decoded = decode(bytes, format, options);
    return {finished(decoded, options), std::move(decoded.passes), format, std::move(decoded.icc_profile)};
  } catch (const Damaged& cause) {
    throw MediaError(
        fmt::format("{}: damaged {}: {}. Copy or export it again.", name, name_of(format), cause.what()));
  } catch (const Unsupported& refusal) {
    throw MediaError(fmt::format("{}: {}", name, refusal.what()));
  } catch (const UsageError& mistake) {
    throw UsageError(fmt::format("{}: {}", name, mistake.what()));
  } catch (const std::bad_alloc&) {
    throw MediaError(name + ": there is not enough memory to read it. Free some, or use a smaller picture.");
  }
}

Still read_still(const std::filesystem::path& path, const ReadOptions& options) {
  InputFile file(path);
  // What is no still may be huge or endless, so it is refused from its start.
  format_of(file.first(4096), file.name());
  return decode_still(file.whole(), file.name(), options);
}

PixelFormat still_pixel_format(StillFormat format, const PixelFormat& source) {
  SampleType type = SampleType::u8;
  if (format == StillFormat::exr) type = SampleType::f32;
  if (format == StillFormat::png && source.bits > 8) type = SampleType::u16;
  return interleaved_format(source.alpha && format != StillFormat::jpeg ? 4 : 3, type);
}

bool allows_grey(const Frame& source) {
  return source.format.model == ColorModel::grey ||
         (source.format.model == ColorModel::rgb && !is_grey(source));
}

std::string encode_still(const Frame& frame, StillFormat format, const WriteOptions& options) {
  if (!is_writable(format)) {
    throw UsageError(fmt::format("{} can be read but not written. Use one of: {}.", name_of(format),
                                 join(writable_still_extensions())));
  }
  const PixelFormat wanted = still_pixel_format(format, frame.format);
  if (frame.format.model == ColorModel::yuv || frame.format.type != wanted.type ||
      frame.format.alpha != wanted.alpha) {
    throw std::invalid_argument(fmt::format("{} cannot store this pixel format", name_of(format)));
  }
  switch (format) {
    case StillFormat::png:
      return encode_png(frame, options.allow_grey);
    case StillFormat::jpeg:
      return encode_jpeg(frame, options.quality.value_or(default_jpeg_quality));
    case StillFormat::webp:
      return encode_webp(frame, options.quality);
    case StillFormat::exr:
      return encode_exr(frame);
    default:
      return encode_with_stb(frame, format);
  }
}

void write_still(const std::filesystem::path& path, const Frame& frame, StillFormat format,
                 const WriteOptions& options) {
  std::string bytes;
  try {
    bytes = encode_still(frame, format, options);
  } catch (const MediaError& refusal) {
    throw MediaError(fmt::format("{}: {}", path.string(), refusal.what()));
  }
  write_file(path, bytes, options.if_exists);
}

}  // namespace halation
