#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace halation {

/// A kind of clip file that can be written.
struct Container {
  const char* extension;  ///< Without a dot.
  const char* muxer;      ///< FFmpeg's name for it.
  const char* encoder;    ///< The default for the picture.
  /// For sound and subtitles that it cannot hold as they are; null where it holds none.
  const char* sound_encoder = nullptr;
  const char* subtitle_encoder = nullptr;
  /// Stores a frame rate in place of timestamps.
  bool constant_rate = false;
  /// Stores no colour description, so readers go by the picture's size.
  bool untagged = false;
  /// Can say that pixels are not square.
  bool pixel_aspect = true;
  /// Can be written to a pipe.
  bool streams = true;
  /// Can hold a part for `join`.
  bool joins = true;
};

/// The container of an extension such as "mp4" or ".MKV"; null if there is none.
const Container* find_container(std::string_view extension);
/// Without dots.
std::vector<std::string> writable_clip_extensions();

}  // namespace halation
