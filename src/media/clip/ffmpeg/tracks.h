#pragma once

#include <deque>

#include "media/clip/ffmpeg/demuxer.h"

namespace halation {

/// The packets of a file's sound and subtitles. A file is opened a second time for them, so that how it is
/// interleaved and where the picture starts do not matter. A pipe cannot be, so its reader offers them here.
class Tracks {
 public:
  enum class Feed : std::uint8_t { own, offered };

  /// `origin` is the file's time, in microseconds, that becomes zero.
  Tracks(std::shared_ptr<av::Demuxer> demuxer, Feed feed, std::int64_t origin);

  const av::Demuxer& demuxer() const { return *demuxer_; }
  std::int64_t origin() const { return origin_; }
  void set_origin(std::int64_t origin) { origin_ = origin; }

  /// Safe beside next().
  void offer(av::PacketPtr packet);
  /// Null at the end, or if nothing has been offered yet. Once the pipe's reader has stopped, `to_end` reads
  /// on in its place.
  av::PacketPtr next(bool to_end);

 private:
  std::shared_ptr<av::Demuxer> demuxer_;
  Feed feed_;
  std::int64_t origin_;
  std::mutex mutex_;
  std::deque<av::PacketPtr> offered_;
};

}  // namespace halation
