#pragma once

#include "media/clip/ffmpeg/frame_index.h"
#include "media/clip/ffmpeg/tracks.h"

namespace halation::av {

/// The pictures of a file's main video stream, in the order shown.
class Decoder {
 public:
  Decoder(const std::filesystem::path& path, const ClipReadOptions& options);

  const Demuxer& demuxer() const { return *demuxer_; }
  AVStream& stream() const { return stream_; }
  /// Where a pipe's other packets go, if they were asked for.
  const std::shared_ptr<Tracks>& piped_tracks() const { return piped_tracks_; }

  /// Null at the end. Throws MediaError for any picture that the decoder had to make up in part.
  FramePtr next();
  /// Goes on from `keyframe`, if it lies ahead.
  void jump_to(const FrameIndex::Keyframe& keyframe);

 private:
  PacketPtr next_packet();
  bool changes_size(const AVPacket& packet);
  /// Gives the codec its next packet, or asks it to drain.
  int feed();

  std::shared_ptr<Demuxer> demuxer_;
  AVStream& stream_;
  std::shared_ptr<Tracks> piped_tracks_;
  DamageLog damage_;
  CodecPtr codec_;
  /// For decoders that hold frames back, and may lose them at a change of size unless drained first.
  Owned<AVCodecParserContext, av_parser_close> parser_;
  CodecPtr parser_codec_;
  PacketPtr after_drain_;
  std::int64_t packets_ = 0;
  bool met_keyframe_ = false;
};

}  // namespace halation::av
