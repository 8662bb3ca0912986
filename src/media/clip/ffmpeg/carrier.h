#pragma once

#include <map>

#include "media/clip/ffmpeg/track.h"
#include "media/clip/ffmpeg/tracks.h"

namespace halation::av {

/// Carries a source's sound, subtitles, chapters and tags into an output, in step with the picture. Times are
/// microseconds on the timeline that the source shares with the picture.
class Carrier {
 public:
  /// Adds the streams to `muxer`, which must not have started. What lies before `cut_start` is dropped, and
  /// the rest moves up. With `cut_end`, nothing is written past the time that finish() will be given.
  /// Chapters go into the header, so they are cut only at an `end` that is known now.
  Carrier(std::shared_ptr<Tracks> source, Muxer& muxer, std::optional<std::int64_t> cut_start, bool cut_end,
          std::optional<std::int64_t> end);
  Carrier(const Carrier&) = delete;
  Carrier& operator=(const Carrier&) = delete;

  /// Writes what belongs before `time`.
  void advance(std::int64_t time);
  /// Writes the rest, given the time at which the picture ends.
  void finish(std::int64_t end);
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  struct Lane {
    std::unique_ptr<Track> track;
    AVRational time_base{};
    bool is_sound = false;
    /// Read, but perhaps reaching past the end.
    std::deque<PacketPtr> held;
    std::int64_t next_pts = AV_NOPTS_VALUE;
    std::int64_t restarts = 0;  ///< The ticks lost to the clock's starting again.
  };

  std::unique_ptr<Track> open_track(const AVStream& stream);
  void add_chapters(std::optional<std::int64_t> end);
  /// False if there is no packet to read.
  bool read(bool to_end);
  /// Writes the held packets that end by the source's `time`.
  void release(std::int64_t time);

  std::shared_ptr<Tracks> source_;
  Muxer& muxer_;
  Cut cut_;
  std::map<int, Lane> lanes_;  ///< By the source's stream index.
  std::int64_t read_until_ = INT64_MIN;
  std::vector<std::string> notes_;
};

}  // namespace halation::av
