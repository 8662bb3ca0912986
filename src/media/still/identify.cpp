#include "media/still/identify.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.h"
#include "media/still/bytes.h"
#include "media/still/gif_outline.h"
#include "media/still/input_file.h"

namespace halation {
namespace {

using namespace std::string_view_literals;

struct FormatNames {
  std::string_view name;
  std::string_view extensions;  ///< The usual one first.
};

// In the order of StillFormat.
constexpr std::array<FormatNames, 11> format_names{{{"PNG", "png"},
                                                    {"JPEG", "jpg jpeg jpe jfif"},
                                                    {"BMP", "bmp dib"},
                                                    {"TGA", "tga"},
                                                    {"WebP", "webp"},
                                                    {"EXR", "exr"},
                                                    {"GIF", "gif"},
                                                    {"TIFF", "tif tiff"},
                                                    {"HDR", "hdr"},
                                                    {"PNM", "ppm pgm pbm pnm"},
                                                    {"QOI", "qoi"}}};

// Not `ts` or `mts`: in a project's folder those are more often TypeScript.
constexpr std::string_view clip_extensions =
    "mp4 m4v mov mkv webm avi wmv flv mpg mpeg m2ts ogv y4m nut mxf 3gp ivf apng";

bool is_listed(std::string_view extension, std::string_view list) {
  if (extension.starts_with('.')) extension.remove_prefix(1);
  const std::vector<std::string_view> listed = split(list, ' ');
  return std::ranges::find(listed, lowercase(extension)) != listed.end();
}

bool has_at(std::string_view bytes, std::size_t offset, std::string_view text) {
  return offset <= bytes.size() && bytes.substr(offset).starts_with(text);
}

bool is_bmp(std::string_view bytes) {
  if (bytes.size() < 26 || !bytes.starts_with("BM")) return false;
  const std::uint32_t header = little_endian(bytes, 14, 4);
  return header >= 12 && header <= 124;
}

bool is_pnm(std::string_view bytes) {
  if (bytes.size() < 4 || bytes[0] != 'P' || bytes[1] < '1' || bytes[1] > '6') return false;
  const std::size_t next = bytes.find_first_not_of(" \t\r\n", 2);
  return next > 2 && next < bytes.size() && (bytes[next] == '#' || std::isdigit(std::uint8_t(bytes[next])));
}

/// TGA has no signature, so every field of its header has to make sense.
bool is_tga(std::string_view bytes) {
  if (bytes.size() < 18) return false;
  const auto field = [&](std::size_t offset, int size = 1) { return little_endian(bytes, offset, size); };
  const auto is_colour_depth = [](std::uint32_t bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
  };
  const std::uint32_t type = field(2) & ~8U;
  const std::uint32_t bits = field(16);
  const bool mapped = type == 1 && field(1) == 1 && is_colour_depth(field(7)) && (bits == 8 || bits == 16);
  const bool colour = type == 2 && field(1) == 0 && is_colour_depth(bits);
  const bool grey = type == 3 && field(1) == 0 && (bits == 8 || bits == 16);
  return (mapped || colour || grey) && field(12, 2) > 0 && field(14, 2) > 0 && (field(17) & 0xc0) == 0;
}

std::optional<StillFormat> signed_format(std::string_view bytes) {
  // Only the start of PNG's signature: the decoder explains what a text-mode transfer did to the rest.
  if (bytes.starts_with("\x89PNG")) return StillFormat::png;
  if (bytes.starts_with("\xff\xd8\xff")) return StillFormat::jpeg;
  if (bytes.starts_with("RIFF") && has_at(bytes, 8, "WEBP")) return StillFormat::webp;
  if (bytes.starts_with("v/1\x01")) return StillFormat::exr;
  if (bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a")) return StillFormat::gif;
  for (const std::string_view magic : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (bytes.starts_with(magic)) return StillFormat::tiff;
  }
  if (bytes.starts_with("#?RADIANCE") || bytes.starts_with("#?RGBE")) return StillFormat::hdr;
  if (bytes.starts_with("qoif")) return StillFormat::qoi;
  if (is_bmp(bytes)) return StillFormat::bmp;
  if (is_pnm(bytes)) return StillFormat::pnm;
  return std::nullopt;
}

bool is_transport_stream(std::string_view bytes, std::size_t start, std::size_t packet) {
  for (std::size_t i = 0; i < 5; ++i) {
    if (!has_at(bytes, start + i * packet, "G")) return false;
  }
  return bytes.substr(0, 5 * packet).find('\0') != std::string_view::npos;
}

bool is_video_container(std::string_view bytes) {
  if (has_at(bytes, 4, "ftyp")) return !has_at(bytes, 8, "M4A ") && !has_at(bytes, 8, "M4B ");
  for (const std::string_view atom : {"moov", "mdat", "wide"}) {
    if (has_at(bytes, 4, atom) && bytes[0] < ' ') return true;
  }
  if (bytes.starts_with("RIFF")) return has_at(bytes, 8, "AVI ");
  if (bytes.starts_with("OggS")) return bytes.substr(0, 1024).find("\x80theora") != std::string_view::npos;
  for (const std::string_view magic :
       {"\x1a\x45\xdf\xa3"sv, "YUV4MPEG2"sv, "nut/multimedia"sv, "FLV\x01"sv, "DKIF"sv, "\x30\x26\xb2\x75"sv,
        "\x06\x0e\x2b\x34"sv, "\0\0\x01\xba"sv, "\0\0\x01\xb3"sv}) {
    if (bytes.starts_with(magic)) return true;
  }
  return is_transport_stream(bytes, 0, 188) || is_transport_stream(bytes, 4, 192);
}

bool is_animated_png(std::string_view bytes) {
  for (std::size_t at = 8; at + 12 <= bytes.size() && !has_at(bytes, at + 4, "IDAT");
       at += std::size_t{12} + big_endian(bytes, at, 4)) {
    if (has_at(bytes, at + 4, "acTL")) return big_endian(bytes, at + 8, 4) > 1;
  }
  return false;
}

}  // namespace

Identity identify_bytes(std::string_view bytes) {
  if (const std::optional<StillFormat> format = signed_format(bytes)) {
    const bool animated = (format == StillFormat::gif && outline_gif(bytes).frames > 1) ||
                          (format == StillFormat::png && is_animated_png(bytes));
    return {animated ? MediaKind::clip : MediaKind::still, format};
  }
  if (is_video_container(bytes)) return {MediaKind::clip};
  if (is_tga(bytes)) return {MediaKind::still, StillFormat::tga};
  return {};
}

Identity identify(const std::filesystem::path& path) {
  InputFile file(path);
  const Identity identity = identify_bytes(file.first(16384));
  const bool may_be_animated = identity.kind == MediaKind::still && identity.format == StillFormat::gif;
  return may_be_animated ? identify_bytes(file.whole()) : identity;
}

bool has_media_extension(const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  return still_format_of_extension(extension) || is_listed(extension, clip_extensions);
}

std::optional<StillFormat> still_format_of_extension(std::string_view extension) {
  for (std::size_t i = 0; i < format_names.size(); ++i) {
    if (is_listed(extension, format_names[i].extensions)) return static_cast<StillFormat>(i);
  }
  return std::nullopt;
}

std::string_view extension_of(StillFormat format) {
  return split(format_names[static_cast<int>(format)].extensions, ' ').front();
}

std::string_view name_of(StillFormat format) { return format_names[static_cast<int>(format)].name; }

bool is_writable(StillFormat format) { return format <= StillFormat::exr; }

std::vector<std::string> writable_still_extensions() {
  std::vector<std::string> extensions;
  for (std::size_t i = 0; i < format_names.size(); ++i) {
    const auto format = static_cast<StillFormat>(i);
    if (is_writable(format)) extensions.emplace_back(extension_of(format));
  }
  return extensions;
}

}  // namespace halation
