extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

#include <algorithm>
#include <utility>

#include "media/clip/ffmpeg/track.h"

namespace halation::av {
namespace {

/// Decodes, converts and encodes one stream of sound, cutting it to the sample.
class SoundTranscoder final : public Track {
 public:
  SoundTranscoder(CodecPtr decoder, CodecPtr encoder, std::string name, Muxer& muxer, const Cut& cut)
      : decoder_(std::move(decoder)),
        encoder_(std::move(encoder)),
        name_(std::move(name)),
        muxer_(muxer),
        cut_(cut),
        stream_(muxer.add_stream(*encoder_)),
        resampler_(allocated(swr_alloc())),
        waiting_(allocated(av_audio_fifo_alloc(encoder_->sample_fmt, encoder_->ch_layout.nb_channels, 1))) {}

  void write(AVPacket& packet) override {
    // Half a second is run-up enough for any decoder, and what lies before it need not be decoded.
    const std::int64_t end = av_rescale_q(packet.pts + packet.duration, decoder_->pkt_timebase, microseconds);
    if (end >= cut_.zero - AV_TIME_BASE / 2) decode(&packet);
  }

  void finish() override {
    decode(nullptr);
    if (swr_is_initialized(resampler_.get()) != 0) convert(nullptr);
    encode_waiting(1);
    muxer_.encode(*encoder_, nullptr, stream_);
  }

 private:
  void check(int status) const {
    if (status < 0) fail_damaged(name_, error_text(status));
  }

  /// The output's sample at a time of the source.
  std::int64_t sample_at(std::int64_t time) const {
    return av_rescale_q(time - cut_.zero, microseconds, encoder_->time_base);
  }

  int waiting() const { return av_audio_fifo_size(waiting_.get()); }

  FramePtr new_sound(int samples) const {
    FramePtr sound = new_frame();
    sound->format = encoder_->sample_fmt;
    sound->sample_rate = encoder_->sample_rate;
    sound->nb_samples = samples;
    allocated(av_channel_layout_copy(&sound->ch_layout, &encoder_->ch_layout));
    if (samples > 0) allocated(av_frame_get_buffer(sound.get(), 0));
    return sound;
  }

  void append(const AVFrame& sound) {
    if (sound.nb_samples == 0) return;
    allocated(
        av_audio_fifo_write(waiting_.get(), reinterpret_cast<void**>(sound.extended_data), sound.nb_samples));
  }

  void decode(const AVPacket* packet) {
    const int sent = avcodec_send_packet(decoder_.get(), packet);
    // A recording may begin within a packet.
    if (std::exchange(fed_, true)) check(sent);
    const FramePtr sound = new_frame();
    while (true) {
      const int status = avcodec_receive_frame(decoder_.get(), sound.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status);
      if (sound->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
        av_channel_layout_default(&sound->ch_layout, sound->ch_layout.nb_channels);
      }
      if (sound->pts == AV_NOPTS_VALUE || keep_time(sound->pts)) convert(sound.get());
      encode_waiting(block());
    }
  }

  /// Samples follow each other whatever their timestamps, so a gap in the source is filled with silence.
  /// False for sound that overlaps what came before.
  bool keep_time(std::int64_t pts) {
    const std::int64_t due = sample_at(av_rescale_q(pts, decoder_->pkt_timebase, microseconds));
    if (!started_) position_ = muxer_.container().constant_rate ? std::min<std::int64_t>(due, 0) : due;
    // The timestamps of some codecs wander by most of a packet.
    const int tolerance = std::exchange(started_, true) ? encoder_->sample_rate / 30 : 0;
    std::int64_t gap = due - position_ - waiting();
    if (gap <= tolerance) return gap >= -tolerance;
    if (gap > std::int64_t{3600} * encoder_->sample_rate) fail_damaged(name_, "its sound skips over an hour");
    for (; gap > 0; gap -= block()) {
      const FramePtr silence = new_sound(static_cast<int>(std::min<std::int64_t>(gap, block())));
      av_samples_set_silence(silence->extended_data, 0, silence->nb_samples, encoder_->ch_layout.nb_channels,
                             encoder_->sample_fmt);
      append(*silence);
      encode_waiting(block());
    }
    return true;
  }

  void convert(const AVFrame* sound) {
    const FramePtr converted = new_sound(0);
    int status = swr_convert_frame(resampler_.get(), converted.get(), sound);
    if (status == AVERROR_INPUT_CHANGED) {
      swr_close(resampler_.get());
      status = swr_convert_frame(resampler_.get(), converted.get(), sound);
    }
    check(status);
    append(*converted);
  }

  int block() const { return encoder_->frame_size > 0 ? encoder_->frame_size : 1024; }

  /// Encodes blocks for as long as `at_least` samples wait.
  void encode_waiting(int at_least) {
    const int early = static_cast<int>(std::clamp<std::int64_t>(-position_, 0, waiting()));
    av_audio_fifo_drain(waiting_.get(), early);
    position_ += early;
    const std::int64_t end = cut_.end != INT64_MAX ? sample_at(cut_.end) : INT64_MAX;
    while (waiting() >= at_least && position_ < end) {
      const FramePtr sound =
          new_sound(static_cast<int>(std::min<std::int64_t>(std::min(waiting(), block()), end - position_)));
      av_audio_fifo_read(waiting_.get(), reinterpret_cast<void**>(sound->extended_data), sound->nb_samples);
      sound->pts = position_;
      position_ += sound->nb_samples;
      muxer_.encode(*encoder_, sound.get(), stream_);
    }
  }

  CodecPtr decoder_;
  CodecPtr encoder_;
  std::string name_;
  Muxer& muxer_;
  const Cut& cut_;
  const AVStream& stream_;
  Owned<SwrContext, swr_free> resampler_;
  Owned<AVAudioFifo, av_audio_fifo_free> waiting_;
  std::int64_t position_ = 0;  ///< The output's sample for the first that waits.
  bool fed_ = false;
  bool started_ = false;
};

CodecPtr open_encoder(const AVCodec& codec, const AVCodecContext& decoder, const AVChannelLayout& layout,
                      const Muxer& muxer) {
  CodecPtr encoder(allocated(avcodec_alloc_context3(&codec)));
  const std::vector<AVSampleFormat> formats = sample_formats(codec);
  const auto as_fine = std::ranges::find_if(formats, [&](AVSampleFormat format) {
    return av_get_bytes_per_sample(format) >= av_get_bytes_per_sample(decoder.sample_fmt);
  });
  encoder->sample_fmt = as_fine != formats.end() ? *as_fine : formats.back();
  const std::vector<int> rates = sample_rates(codec);
  const bool rate_fits = rates.empty() || std::ranges::count(rates, decoder.sample_rate) > 0;
  encoder->sample_rate = rate_fits ? decoder.sample_rate : 48000;
  encoder->time_base = {1, encoder->sample_rate};
  allocated(av_channel_layout_copy(&encoder->ch_layout, &layout));
  encoder->bit_rate = std::int64_t{96'000} * layout.nb_channels;
  encoder->flags |= muxer.encoder_flags();
  // The default coder takes as long as the picture does, for nothing audible at this rate.
  if (codec.id == AV_CODEC_ID_AAC) av_opt_set(encoder->priv_data, "aac_coder", "fast", 0);
  return avcodec_open2(encoder.get(), &codec, nullptr) >= 0 ? std::move(encoder) : nullptr;
}

}  // namespace

std::unique_ptr<Track> transcode_sound(const AVStream& source, const AVCodec* codec, const std::string& name,
                                       Muxer& muxer, const Cut& cut) {
  const AVCodec* from = avcodec_find_decoder(source.codecpar->codec_id);
  if (from == nullptr || codec == nullptr) return nullptr;
  CodecPtr decoder = new_decoder(*from, source);
  if (avcodec_open2(decoder.get(), from, nullptr) < 0) return nullptr;

  // Encoders know only the usual arrangements of speakers, so the second choice is the usual one for as many
  // channels, and the last is stereo.
  std::array<AVChannelLayout, 3> layouts{decoder->ch_layout};
  av_channel_layout_default(&layouts[1], decoder->ch_layout.nb_channels);
  av_channel_layout_default(&layouts[2], 2);
  // AAC has to describe 5.1 with side speakers in a way that few players read.
  if (layouts[0].order != AV_CHANNEL_ORDER_NATIVE ||
      (codec->id == AV_CODEC_ID_AAC && layouts[0].nb_channels == 6)) {
    layouts[0] = layouts[1];
  }
  for (const AVChannelLayout& layout : layouts) {
    if (CodecPtr encoder = open_encoder(*codec, *decoder, layout, muxer)) {
      return std::make_unique<SoundTranscoder>(std::move(decoder), std::move(encoder), name, muxer, cut);
    }
  }
  return nullptr;
}

}  // namespace halation::av
