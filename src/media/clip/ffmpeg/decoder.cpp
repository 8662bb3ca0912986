#include "media/clip/ffmpeg/decoder.h"

#include <utility>

namespace halation::av {
namespace {

const AVCodec* find_decoder(const AVStream& stream) {
  const AVCodecID id = stream.codecpar->codec_id;
  // FFmpeg's own VP8 and VP9 decoders drop the alpha.
  if (tag(stream.metadata, "alpha_mode") == "1" && (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9)) {
    return avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
  }
  return avcodec_find_decoder(id);
}

}  // namespace

Decoder::Decoder(const std::filesystem::path& path, const ClipReadOptions& options)
    : demuxer_(std::make_shared<Demuxer>(path, options.head)), stream_(demuxer_->picture()) {
  if (options.keep_tracks && !demuxer_->seekable()) {
    piped_tracks_ = std::make_shared<Tracks>(demuxer_, Tracks::Feed::offered, 0);
  } else {
    demuxer_->keep_only(stream_);
  }
  const AVCodec* codec = find_decoder(stream_);
  if (codec == nullptr) {
    throw MediaError(
        fmt::format("{}: this FFmpeg has no decoder for its video ({}). Export it in another codec.",
                    demuxer_->name(), avcodec_get_name(stream_.codecpar->codec_id)));
  }
  codec_ = new_decoder(*codec, stream_);
  codec_->opaque = &damage_;
  codec_->thread_count = options.threads;
  codec_->max_pixels = max_frame_pixels;
  // Older codecs leave their transforms' rounding to the CPU unless told otherwise.
  codec_->flags |= AV_CODEC_FLAG_BITEXACT;
  // HEVC passes over a broken slice unless told to stop. H.264 would then also stop at a harmless SEI.
  if (codec->id == AV_CODEC_ID_HEVC) codec_->err_recognition |= AV_EF_EXPLODE;
  if (av_match_name(codec->name, "mpeg1video,mpeg2video,h264") != 0) {
    parser_.reset(allocated(av_parser_init(codec->id)));
    parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    parser_codec_ = new_decoder(*codec, stream_);
  }
  if (const int status = avcodec_open2(codec_.get(), codec, nullptr); status < 0) {
    fail_damaged(demuxer_->name(), error_text(status));
  }
}

PacketPtr Decoder::next_packet() {
  while (PacketPtr packet = demuxer_->read()) {
    if (packet->stream_index != stream_.index) {
      const AVMediaType type = demuxer_->file().streams[packet->stream_index]->codecpar->codec_type;
      if (piped_tracks_ && type != AVMEDIA_TYPE_VIDEO) piped_tracks_->offer(std::move(packet));
      continue;
    }
    ++packets_;
    // A recording may begin between keyframes. An empty packet only repeats the frame before.
    met_keyframe_ |= (packet->flags & AV_PKT_FLAG_KEY) != 0;
    if (met_keyframe_ && packet->size > 0) return packet;
  }
  return nullptr;
}

bool Decoder::changes_size(const AVPacket& packet) {
  if (!parser_ || (packet.flags & AV_PKT_FLAG_KEY) == 0) return false;
  const Size before{parser_->width, parser_->height};
  std::uint8_t* parsed = nullptr;
  int parsed_bytes = 0;
  av_parser_parse2(parser_.get(), parser_codec_.get(), &parsed, &parsed_bytes, packet.data, packet.size,
                   packet.pts, packet.dts, packet.pos);
  return before.width > 0 && before != Size{parser_->width, parser_->height};
}

int Decoder::feed() {
  PacketPtr packet = next_packet();
  if (packet && changes_size(*packet)) after_drain_.swap(packet);
  return avcodec_send_packet(codec_.get(), packet.get());
}

FramePtr Decoder::next() {
  FramePtr picture = new_frame();
  int status = 0;
  while (status >= 0 && (status = avcodec_receive_frame(codec_.get(), picture.get())) < 0) {
    if (status == AVERROR(EAGAIN)) {
      status = feed();
    } else if (status == AVERROR_EOF && after_drain_) {
      avcodec_flush_buffers(codec_.get());
      status = avcodec_send_packet(codec_.get(), std::exchange(after_drain_, nullptr).get());
    }
  }
  if (const std::string complaint = damage_.take(); !complaint.empty())
    fail_damaged(demuxer_->name(), complaint);
  if (status == AVERROR_EOF) return nullptr;
  if (status < 0) fail_damaged(demuxer_->name(), error_text(status));
  if (picture->decode_error_flags != 0 || (picture->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
    fail_damaged(demuxer_->name(), "part of a frame is missing");
  }
  return picture;
}

void Decoder::jump_to(const FrameIndex::Keyframe& keyframe) {
  if (keyframe.packet <= packets_) return;
  // Counting packets is exact in every container, which seeking by time is not.
  while (packets_ < keyframe.packet && next_packet()) {
  }
  after_drain_.reset();
  avcodec_flush_buffers(codec_.get());
}

}  // namespace halation::av
