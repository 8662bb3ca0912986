#pragma once

#include "media/clip/ffmpeg/muxer.h"

namespace halation::av {

/// The stretch of the source, in microseconds of its own time, that goes into the output.
struct Cut {
  std::int64_t zero = 0;  ///< Becomes the output's time zero.
  bool at_start = false;  ///< Whether to drop what lies before `zero`.
  bool at_end = false;    ///< Whether `end` will be set.
  std::int64_t end = INT64_MAX;
};

/// Carries one stream of sound or subtitles into an output.
class Track {
 public:
  virtual ~Track() = default;

  /// Takes a packet of the source, with the source's times.
  virtual void write(AVPacket& packet) = 0;
  virtual void finish() {}
};

// Each adds one stream to `muxer`, or returns null if FFmpeg lacks a codec that it needs. `cut` must outlive
// the track. `name` is the source file's.
std::unique_ptr<Track> copy_track(const AVStream& source, Muxer& muxer, const Cut& cut);
std::unique_ptr<Track> transcode_sound(const AVStream& source, const AVCodec* codec, const std::string& name,
                                       Muxer& muxer, const Cut& cut);
std::unique_ptr<Track> transcode_subtitles(const AVStream& source, const std::string& name, Muxer& muxer,
                                           const Cut& cut);

}  // namespace halation::av
