#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/frame.h"

namespace halation {

struct Rational {
  int num = 1;
  int den = 1;

  double value() const { return static_cast<double>(num) / den; }
  Rational inverse() const { return {den, num}; }
  bool operator==(const Rational&) const = default;
};

struct ClipInfo {
  /// Those of the first frame. Later ones may differ.
  Size size;
  PixelFormat format;
  Rational pixel_aspect;
  /// The usual number of frames a second. Single frames may last more or less.
  Rational frame_rate{30, 1};
  /// Seconds a tick.
  Rational time_base{1, 30};
  /// The tick at which the first frame starts; sound may begin before it.
  std::int64_t first_start = 0;
  /// What the header suggests, for a progress bar; 0 if it does not say.
  std::int64_t estimated_frames = 0;
  /// Whether it is a file, not a pipe.
  bool seekable = true;
  bool has_chapters = false;
};

struct ClipFrame {
  /// Upright, and valid for as long as a copy of it lives. The decoder may share it, so never write to it.
  Frame picture;
  std::int64_t index = 0;     ///< From 0, in the order shown.
  double time = 0;            ///< Seconds since the clip's first frame.
  std::int64_t start = 0;     ///< Ticks on the timeline that the picture shares with the sound.
  std::int64_t duration = 1;  ///< Ticks until the next frame starts.
};

/// The sound, subtitles, chapters and tags of a file, on their way to a ClipWriter.
class Tracks;

struct ClipReadOptions {
  /// Holds numbers (depth, ids, normals), so its transfer and primaries are ignored and the engine leaves the
  /// values as they are.
  bool as_data = false;
  /// The decoder's threads; 0 is one for each core.
  int threads = 0;
  /// Whether tracks() will be called. A pipe then keeps the sound that passes by.
  bool keep_tracks = false;
  /// The bytes already taken from a pipe, to tell what it holds.
  std::string head;
};

/// Gives a clip's frames one by one. A truncated or damaged file throws MediaError, at the latest in place of
/// reporting its end. One call at a time.
class ClipReader {
 public:
  /// Goes by content, and opens no file or connection but this one. `-` is standard input.
  static std::unique_ptr<ClipReader> open(const std::filesystem::path& path,
                                          const ClipReadOptions& options = {});
  virtual ~ClipReader() = default;

  virtual const ClipInfo& info() const = 0;
  /// Empty after the last frame; a clip has at least one.
  virtual std::optional<ClipFrame> next() = 0;
  /// Moves forward, so that next() gives exactly the frame that reading on would give at `index`.
  virtual void skip_to(std::int64_t index) = 0;
  /// The start of every frame, then the end of the last. It takes a pass over the file, and throws UsageError
  /// for a pipe.
  virtual const std::vector<std::int64_t>& timeline() = 0;
  std::int64_t count_frames() { return std::ssize(timeline()) - 1; }
  /// Empty where there can be none.
  virtual std::shared_ptr<Tracks> tracks() = 0;
};

/// The sound of any audio file or clip, starting at time zero. Throws MediaError if it has none.
std::shared_ptr<Tracks> open_soundtrack(const std::filesystem::path& path);

}  // namespace halation
