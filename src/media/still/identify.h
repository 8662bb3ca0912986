#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace halation {

enum class StillFormat : std::uint8_t { png, jpeg, bmp, tga, webp, exr, gif, tiff, hdr, pnm, qoi };

enum class MediaKind : std::uint8_t {
  still,
  clip,  ///< An animated GIF or PNG, or the signature of a video container. Opening it may still fail.
  unknown,
};

struct Identity {
  MediaKind kind = MediaKind::unknown;
  /// Set for a still, and for an animation whose first frame can be read as one.
  std::optional<StillFormat> format;
};

/// What a file holds, by its content. Throws MediaError if it cannot be read. It consumes a pipe, so give it
/// regular files only.
Identity identify(const std::filesystem::path& path);
/// The same from a file's bytes. The first kilobyte is enough, except to tell whether a GIF or PNG is
/// animated.
Identity identify_bytes(std::string_view bytes);

/// Whether the extension, in any case, is a still's or a clip's. An unknown file with such a name is damaged;
/// any other is simply not media.
bool has_media_extension(const std::filesystem::path& path);

/// The format of an extension such as "png" or ".JPG".
std::optional<StillFormat> still_format_of_extension(std::string_view extension);
/// The usual extension, without a dot.
std::string_view extension_of(StillFormat format);
/// As people write it: "PNG", "WebP".
std::string_view name_of(StillFormat format);
bool is_writable(StillFormat format);
/// The usual extensions of the formats that can be written, without dots.
std::vector<std::string> writable_still_extensions();

}  // namespace halation
