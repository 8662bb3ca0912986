#include "media/clip/ffmpeg/av.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "base/text.h"

namespace halation::av {
namespace {

thread_local std::string last_complaint;

/// Decoders also log errors about sound files (odd SEI and JPEG markers, references lost to a seek), so only
/// these count as damage.
bool tells_of_damage(std::string_view message) {
  constexpr std::array signs{"error while decoding",
                             "concealing",
                             "CRC mismatch",
                             "overread",
                             "error count",
                             "damaged",
                             "bytestream end mismatching",
                             "outside the valid range"};
  return std::ranges::any_of(signs, [&](const char* sign) { return message.find(sign) != message.npos; });
}

/// The flag that goes with this warning does not survive a parser. It means nothing in a WAV written to a
/// pipe, whose last packet always comes up short, or in MPEG-TS, where a splice looks like a loss.
bool tells_of_lost_bytes(std::string_view message, const AVInputFormat& format) {
  return message.starts_with("Packet corrupt") && av_match_name(format.name, "wav,mpegts") == 0;
}

void on_log(void* source, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_INFO) return;
  std::array<char, 256> line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  std::string message(trim(line.data()));
  while (message.ends_with('.') || message.ends_with('\n')) message.pop_back();
  const bool is_error = level <= AV_LOG_ERROR && !message.empty();
  if (is_error) last_complaint = message;

  const AVClass* kind = source != nullptr ? *static_cast<const AVClass**>(source) : nullptr;
  void* log = nullptr;
  if (kind == avformat_get_class()) {
    const auto* file = static_cast<const AVFormatContext*>(source);
    if (file->iformat != nullptr && (is_error || tells_of_lost_bytes(message, *file->iformat)))
      log = file->opaque;
  } else if (kind == avcodec_get_class() && tells_of_damage(message)) {
    log = static_cast<const AVCodecContext*>(source)->opaque;
  }
  if (log != nullptr) static_cast<DamageLog*>(log)->report(message);
}

template <class T>
std::vector<T> list_until(const void* list, T end) {
  std::vector<T> items;
  for (const T* item = static_cast<const T*>(list); item != nullptr && *item != end; ++item) {
    items.push_back(*item);
  }
  return items;
}

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
const void* supported(const AVCodec& encoder, AVCodecConfig config) {
  const void* list = nullptr;
  avcodec_get_supported_config(nullptr, &encoder, config, 0, &list, nullptr);
  return list;
}
#define HALATION_SUPPORTED(encoder, config, field) supported(encoder, config)
#else
#define HALATION_SUPPORTED(encoder, config, field) (encoder).field
#endif

}  // namespace

std::string tag(const AVDictionary* tags, const char* key) {
  const AVDictionaryEntry* entry = av_dict_get(tags, key, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

void capture_log() { av_log_set_callback(on_log); }

std::string error_text(int status) {
  if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
  if (!last_complaint.empty()) return std::exchange(last_complaint, {});
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

void DamageLog::report(std::string complaint) {
  const std::lock_guard lock(mutex_);
  if (complaint_.empty()) complaint_ = std::move(complaint);
}

std::string DamageLog::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(complaint_, {});
}

void fail_damaged(const std::string& name, const std::string& cause) {
  throw MediaError(
      fmt::format("{}: the file is truncated or damaged ({}). Copy or export it again, or rescue what is "
                  "left with ffmpeg.",
                  name, cause));
}

bool is_lossless(AVCodecID codec) {
  const AVCodecDescriptor* about = avcodec_descriptor_get(codec);
  return about != nullptr &&
         (about->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) == AV_CODEC_PROP_LOSSLESS;
}

CodecPtr new_decoder(const AVCodec& codec, const AVStream& stream) {
  CodecPtr decoder(allocated(avcodec_alloc_context3(&codec)));
  allocated(avcodec_parameters_to_context(decoder.get(), stream.codecpar));
  decoder->pkt_timebase = stream.time_base;
  return decoder;
}

std::vector<AVPixelFormat> pixel_formats(const AVCodec& encoder) {
  return list_until(HALATION_SUPPORTED(encoder, AV_CODEC_CONFIG_PIX_FORMAT, pix_fmts), AV_PIX_FMT_NONE);
}

std::vector<AVSampleFormat> sample_formats(const AVCodec& encoder) {
  return list_until(HALATION_SUPPORTED(encoder, AV_CODEC_CONFIG_SAMPLE_FORMAT, sample_fmts),
                    AV_SAMPLE_FMT_NONE);
}

std::vector<int> sample_rates(const AVCodec& encoder) {
  return list_until(HALATION_SUPPORTED(encoder, AV_CODEC_CONFIG_SAMPLE_RATE, supported_samplerates), 0);
}

std::int64_t duration_of(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return frame.duration;
#else
  return frame.pkt_duration;
#endif
}

const std::int32_t* display_matrix(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
  const AVPacketSideData* found = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  const std::uint8_t* bytes = found != nullptr ? found->data : nullptr;
#else
  const std::uint8_t* bytes = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  return reinterpret_cast<const std::int32_t*>(bytes);
}

}  // namespace halation::av
