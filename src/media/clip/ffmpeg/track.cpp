#include "media/clip/ffmpeg/track.h"

#include <algorithm>
#include <cstring>

namespace halation::av {
namespace {

/// Moves a packet to the output's timeline and shortens it to the cut. False if nothing of it is left.
bool place(AVPacket& packet, AVRational time_base, const Cut& cut) {
  const std::int64_t zero = av_rescale_q(cut.zero, microseconds, time_base);
  if (cut.end != INT64_MAX) {
    const std::int64_t room = av_rescale_q(cut.end, microseconds, time_base) - packet.pts;
    if (room <= 0) return false;
    packet.duration = std::min(packet.duration, room);
  }
  packet.dts = packet.pts -= zero;
  return true;
}

/// A subtitle that is already showing at time zero starts there.
bool place_subtitle(AVPacket& packet, AVRational time_base, const Cut& cut) {
  if (!place(packet, time_base, cut)) return false;
  if (packet.pts >= 0) return true;
  packet.duration += packet.pts;
  packet.dts = packet.pts = 0;
  return packet.duration > 0;
}

class Copy final : public Track {
 public:
  Copy(const AVStream& source, Muxer& muxer, const Cut& cut)
      : muxer_(muxer), cut_(cut), stream_(muxer.add_stream(source)), time_base_(source.time_base) {
    const AVCodecParameters& codec = *source.codecpar;
    is_sound_ = codec.codec_type == AVMEDIA_TYPE_AUDIO;
    // A decoder needs the packets just before the cut to get going, where an edit list can hide them.
    if (muxer.has_edit_list()) run_up_ = av_rescale_q(100'000, microseconds, time_base_);
  }

  void write(AVPacket& packet) override {
    if (!(is_sound_ ? place : place_subtitle)(packet, time_base_, cut_)) return;
    if (cut_.at_start && packet.pts < -run_up_) return;
    // The source's own skip belongs to the start of the source.
    if (cut_.at_start) av_packet_shrink_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, 0);
    av_packet_rescale_ts(&packet, time_base_, stream_.time_base);
    packet.dts = packet.pts = latest_ = std::max(packet.pts, latest_ + (is_sound_ ? 1 : 0));
    muxer_.write(packet, stream_, stream_.time_base);
  }

 private:
  Muxer& muxer_;
  const Cut& cut_;
  const AVStream& stream_;
  AVRational time_base_;
  bool is_sound_ = false;
  std::int64_t run_up_ = 0;
  std::int64_t latest_ = INT64_MIN;
};

class SubtitleTranscoder final : public Track {
 public:
  SubtitleTranscoder(CodecPtr decoder, CodecPtr encoder, std::string name, Muxer& muxer, const Cut& cut)
      : decoder_(std::move(decoder)),
        encoder_(std::move(encoder)),
        name_(std::move(name)),
        muxer_(muxer),
        cut_(cut),
        stream_(muxer.add_stream(*encoder_)) {}

  void write(AVPacket& packet) override {
    const AVRational time_base = decoder_->pkt_timebase;
    if (!place_subtitle(packet, time_base, cut_)) return;
    AVSubtitle subtitle{};
    const Owned<AVSubtitle, avsubtitle_free> release(&subtitle);
    int decoded = 0;
    const int status = avcodec_decode_subtitle2(decoder_.get(), &subtitle, &decoded, &packet);
    if (status < 0) fail_damaged(name_, error_text(status));
    // MP4 marks the gaps between subtitles with two bytes of length and no text.
    const bool is_gap = decoder_->codec_id == AV_CODEC_ID_MOV_TEXT && packet.size <= 2;
    if (decoded == 0 || subtitle.num_rects == 0 || is_gap) return;

    const PacketPtr text = new_packet();
    allocated(av_new_packet(text.get(), 16 * packet.size + 1024));
    const int bytes = avcodec_encode_subtitle(encoder_.get(), text->data, text->size, &subtitle);
    if (bytes < 0) fail_damaged(name_, error_text(bytes));
    av_shrink_packet(text.get(), bytes);
    text->dts = text->pts = latest_ = std::max(packet.pts, latest_ + 1);
    text->duration = packet.duration;
    muxer_.write(*text, stream_, time_base);
  }

 private:
  CodecPtr decoder_;
  CodecPtr encoder_;
  std::string name_;
  Muxer& muxer_;
  const Cut& cut_;
  const AVStream& stream_;
  std::int64_t latest_ = INT64_MIN;
};

}  // namespace

std::unique_ptr<Track> copy_track(const AVStream& source, Muxer& muxer, const Cut& cut) {
  return std::make_unique<Copy>(source, muxer, cut);
}

std::unique_ptr<Track> transcode_subtitles(const AVStream& source, const std::string& name, Muxer& muxer,
                                           const Cut& cut) {
  const AVCodecDescriptor* about = avcodec_descriptor_get(source.codecpar->codec_id);
  const AVCodec* from = avcodec_find_decoder(source.codecpar->codec_id);
  const AVCodec* to = avcodec_find_encoder_by_name(muxer.container().subtitle_encoder);
  if (from == nullptr || to == nullptr || (about->props & AV_CODEC_PROP_TEXT_SUB) == 0) return nullptr;
  CodecPtr decoder = new_decoder(*from, source);
  if (avcodec_open2(decoder.get(), from, nullptr) < 0) return nullptr;

  CodecPtr encoder(allocated(avcodec_alloc_context3(to)));
  encoder->time_base = source.time_base;
  encoder->subtitle_header_size = decoder->subtitle_header_size;
  encoder->subtitle_header =
      static_cast<std::uint8_t*>(allocated(av_mallocz(decoder->subtitle_header_size + 1)));
  std::copy_n(decoder->subtitle_header, decoder->subtitle_header_size, encoder->subtitle_header);
  if (avcodec_open2(encoder.get(), to, nullptr) < 0) return nullptr;
  return std::make_unique<SubtitleTranscoder>(std::move(decoder), std::move(encoder), name, muxer, cut);
}

}  // namespace halation::av
