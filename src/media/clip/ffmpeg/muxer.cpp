#include "media/clip/ffmpeg/muxer.h"

#include "media/clip/ffmpeg/part_label.h"

namespace halation::av {

Muxer::Muxer(ClipSink sink) : sink_(std::move(sink)), io_(sink_.fd, Io::Mode::write, sink_.seekable) {
  AVFormatContext* file = nullptr;
  check(avformat_alloc_output_context2(&file, nullptr, container().muxer, ""));
  file_.reset(file);
  file->pb = io_.context();
  // No random ids and no version strings, so that the same render gives the same file.
  file->flags |= AVFMT_FLAG_BITEXACT | AVFMT_FLAG_CUSTOM_IO;
  // Packets come nearly in order, and waiting for the next subtitle would only pile up frames.
  file->max_interleave_delta = AV_TIME_BASE;
  file->opaque = this;
  file->io_open = [](AVFormatContext* owner, AVIOContext** context, const char*, int, AVDictionary**) {
    Muxer& self = *static_cast<Muxer*>(owner->opaque);
    *context = self.read_back_->context();
    return 0;
  };
  file->io_close2 = [](AVFormatContext*, AVIOContext*) { return 0; };
  read_back_ = std::make_unique<Io>(sink_.fd, Io::Mode::read, true);
}

void Muxer::check(int status) const {
  if (io_.error() != 0) sink_.fail(io_.error());
  if (read_back_ && read_back_->error() != 0) sink_.fail(read_back_->error());
  if (status < 0) {
    throw MediaError(fmt::format("{}: cannot be written ({}). Try another --codec or container.", name(),
                                 error_text(status)));
  }
}

bool Muxer::has_edit_list() const { return av_match_name(container().muxer, "mp4,mov") != 0; }

bool Muxer::holds(AVCodecID codec) const {
  const std::string_view muxer = container().muxer;
  const char* codec_name = avcodec_get_name(codec);
  if (muxer == "gif" || muxer == "yuv4mpegpipe") return codec == file_->oformat->video_codec;
  // FFmpeg would put more into these than anything else reads back.
  if (avcodec_get_type(codec) == AVMEDIA_TYPE_AUDIO && (has_edit_list() || muxer == "avi")) {
    const char* sounds = muxer == "mp4"   ? "aac,mp3,ac3,eac3,alac,opus"
                         : muxer == "mov" ? "aac,mp3,ac3,eac3,alac,pcm_s16le,pcm_s16be,pcm_s24le,pcm_s24be,"
                                            "pcm_s32le,pcm_s32be,pcm_f32le,pcm_f32be"
                                          : "mp3,ac3,pcm_u8,pcm_s16le,pcm_s24le,pcm_s32le";
    return av_match_name(codec_name, sounds) != 0;
  }
  if (avcodec_get_type(codec) == AVMEDIA_TYPE_SUBTITLE) {
    if (container().subtitle_encoder == nullptr) return false;
    if (has_edit_list()) return codec == AV_CODEC_ID_MOV_TEXT;
  }
  // Matroska also takes any picture that AVI does, though it does not say so.
  if (muxer == "matroska" && avcodec_get_type(codec) == AVMEDIA_TYPE_VIDEO &&
      av_codec_get_tag(file_->oformat->codec_tag, codec) != 0)
    return true;
  return avformat_query_codec(file_->oformat, codec, FF_COMPLIANCE_NORMAL) == 1;
}

int Muxer::encoder_flags() const {
  return (file_->oformat->flags & AVFMT_GLOBALHEADER) != 0 ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
}

AVStream& Muxer::add_stream(const AVCodecContext& encoder) {
  AVStream& stream = *allocated(avformat_new_stream(file_.get(), nullptr));
  allocated(avcodec_parameters_from_context(stream.codecpar, &encoder));
  stream.time_base = encoder.time_base;
  if (encoder.codec_type == AVMEDIA_TYPE_VIDEO) {
    stream.sample_aspect_ratio = encoder.sample_aspect_ratio;
    stream.avg_frame_rate = stream.r_frame_rate = encoder.framerate;
  }
  return stream;
}

AVStream& Muxer::add_stream(const AVStream& source) {
  AVStream& stream = *allocated(avformat_new_stream(file_.get(), nullptr));
  allocated(avcodec_parameters_copy(stream.codecpar, source.codecpar));
  // Each container has its own tags, but raw video has nothing else to tell its pixel format.
  if (source.codecpar->codec_id != AV_CODEC_ID_RAWVIDEO) stream.codecpar->codec_tag = 0;
  stream.time_base = source.time_base;
  stream.sample_aspect_ratio = source.sample_aspect_ratio;
  stream.avg_frame_rate = stream.r_frame_rate = source.r_frame_rate;
  return stream;
}

void Muxer::start() {
  if (has_edit_list()) {
    std::string flags = sink_.seekable ? "+faststart" : "+frag_keyframe+empty_moov+delay_moov";
    if (!tag(file_->metadata, part_label_key).empty()) flags += "+use_metadata_tags";
    av_opt_set(file_->priv_data, "movflags", flags.c_str(), 0);
    // A stream's start is stored in this unit, and the default of a millisecond would move it.
    av_opt_set_int(file_->priv_data, "movie_timescale", 90000, 0);
    for (AVStream* stream : streams_of(*file_)) {
      // Apple's players refuse the default tag.
      if (stream->codecpar->codec_id == AV_CODEC_ID_HEVC)
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    }
  }
  // Y4M counts more than 8 bits as unofficial.
  file_->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
  check(avformat_write_header(file_.get(), nullptr));
}

void Muxer::write(AVPacket& packet, const AVStream& stream, AVRational time_base) {
  av_packet_rescale_ts(&packet, time_base, stream.time_base);
#if LIBAVFORMAT_VERSION_MAJOR < 60
  // Readers take Opus's run-up off Matroska's timestamps, and these releases forget to put it on.
  if (stream.codecpar->codec_id == AV_CODEC_ID_OPUS &&
      av_match_name(container().muxer, "matroska,webm") != 0) {
    packet.dts = packet.pts += av_rescale_q(stream.codecpar->initial_padding, {1, 48000}, stream.time_base);
  }
#endif
  packet.stream_index = stream.index;
  packet.pos = -1;
  packet.flags &= ~AV_PKT_FLAG_DISCARD;
  check(av_interleaved_write_frame(file_.get(), &packet));
}

void Muxer::encode(AVCodecContext& encoder, const AVFrame* frame, const AVStream& stream,
                   const std::function<void(AVPacket&)>& adjust) {
  check(avcodec_send_frame(&encoder, frame));
  const PacketPtr packet = new_packet();
  while (true) {
    const int status = avcodec_receive_packet(&encoder, packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    check(status);
    if (adjust) adjust(*packet);
    write(*packet, stream, encoder.time_base);
  }
}

void Muxer::finish() {
  const int status = av_write_trailer(file_.get());
  avio_flush(file_->pb);
  check(status);
  sink_.commit();
}

}  // namespace halation::av
