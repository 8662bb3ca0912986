#include "media/clip/ffmpeg/encoder.h"

#include <algorithm>

#include "base/text.h"
#include "media/clip/ffmpeg/pixels.h"

namespace halation::av {
namespace {

using Settings = std::map<std::string, std::string>;

std::vector<std::string> encoders_for(const Muxer& muxer) {
  std::vector<std::string> names;
  void* position = nullptr;
  while (const AVCodec* codec = av_codec_iterate(&position)) {
    constexpr int unusual = AV_CODEC_CAP_EXPERIMENTAL | AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID;
    if (av_codec_is_encoder(codec) != 0 && codec->type == AVMEDIA_TYPE_VIDEO &&
        (codec->capabilities & unusual) == 0 && muxer.holds(codec->id)) {
      names.emplace_back(codec->name);
    }
  }
  return names;
}

const AVCodec& choose_codec(const Muxer& muxer, const ClipWriteOptions& options) {
  std::string name = options.encoder.codec.empty() ? muxer.container().encoder : options.encoder.codec;
  // The faster of the two ProRes encoders takes only even widths.
  if (name == "prores" && options.clip.size.width % 2 != 0) name = "prores_ks";
  const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
  if (const AVCodecDescriptor* about = avcodec_descriptor_get_by_name(name.c_str()); !codec && about) {
    codec = avcodec_find_encoder(about->id);
  }
  const bool exists = codec != nullptr && codec->type == AVMEDIA_TYPE_VIDEO;
  if (exists && muxer.holds(codec->id)) return *codec;
  throw UsageError(fmt::format("{}: {} '{}'. For {}, give --codec one of {}.", muxer.name(),
                               exists ? "this container cannot hold" : "this FFmpeg has no video encoder",
                               name, muxer.container().extension, join(encoders_for(muxer))));
}

/// Whether the source's own YUV samples can go into the output as they are.
bool keeps_source(const AVCodec& codec, const ClipWriteOptions& options) {
  const PixelFormat& source = options.clip.format;
  return options.plain && is_lossless(codec.id) && source.model == ColorModel::yuv &&
         source.transfer == Transfer::display && source.primaries == Primaries::bt709;
}

/// The formats to try, best first.
std::vector<AVPixelFormat> preferred_formats(const AVCodec& codec, const Muxer& muxer,
                                             const ClipWriteOptions& options) {
  const PixelFormat& source = options.clip.format;
  const bool is_y4m = codec.id == AV_CODEC_ID_WRAPPED_AVFRAME;
  std::vector<AVPixelFormat> formats;
  const auto add = [&](std::initializer_list<AVPixelFormat> more) { formats.insert(formats.end(), more); };
  if (codec.id == AV_CODEC_ID_GIF) add({AV_PIX_FMT_PAL8});
  if (keeps_source(codec, options) && !(is_y4m && source.alpha)) add({format_of(source)});
  if (is_lossless(codec.id) && !is_y4m) {
    if (source.alpha && source.bits > 8) add({AV_PIX_FMT_RGBA64, AV_PIX_FMT_RGBA64BE});
    if (source.alpha) add({AV_PIX_FMT_RGBA, AV_PIX_FMT_BGRA, AV_PIX_FMT_ARGB, AV_PIX_FMT_GBRAP});
    if (source.bits > 8) add({AV_PIX_FMT_RGB48, AV_PIX_FMT_RGB48BE});
    add({AV_PIX_FMT_RGB24, AV_PIX_FMT_BGR0, AV_PIX_FMT_GBRP});
  }
  if (codec.id == AV_CODEC_ID_PRORES) {
    const auto profile = options.encoder.options.find("profile");
    if (profile == options.encoder.options.end()) {
      if (source.alpha) add({AV_PIX_FMT_YUVA444P10});
    } else if (profile->second.starts_with('4') || profile->second == "5") {
      add({source.alpha ? AV_PIX_FMT_YUVA444P10 : AV_PIX_FMT_YUV444P10});
    }
    add({AV_PIX_FMT_YUV422P10});
  }
  if (codec.id == AV_CODEC_ID_MJPEG) add({AV_PIX_FMT_YUVJ420P});
  if (source.alpha && av_match_name(muxer.container().muxer, "webm,matroska") != 0)
    add({AV_PIX_FMT_YUVA420P});
  add({AV_PIX_FMT_YUV420P});
  return formats;
}

AVPixelFormat choose_format(const AVCodec& codec, const Muxer& muxer, const ClipWriteOptions& options) {
  std::vector<AVPixelFormat> accepted = pixel_formats(codec);
  const auto accepts = [&](AVPixelFormat format) {
    return format != AV_PIX_FMT_NONE && (accepted.empty() || std::ranges::count(accepted, format) > 0) &&
           (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_HWACCEL) == 0;
  };
  if (const std::string& name = options.encoder.pixel_format; !name.empty()) {
    if (const AVPixelFormat format = av_get_pix_fmt(name.c_str()); accepts(format)) return format;
    std::vector<std::string> names;
    names.reserve(accepted.size());
    for (const AVPixelFormat format : accepted) names.emplace_back(av_get_pix_fmt_name(format));
    throw UsageError(fmt::format("--pixel-format: {} cannot write '{}'. Use one of {}.", codec.name, name,
                                 names.empty() ? "those that `ffmpeg -pix_fmts` lists" : join(names)));
  }
  for (const AVPixelFormat format : preferred_formats(codec, muxer, options)) {
    if (accepts(format)) return format;
  }
  accepted.push_back(AV_PIX_FMT_NONE);
  return avcodec_find_best_pix_fmt_of_list(accepted.data(), AV_PIX_FMT_RGB24, 0, nullptr);
}

/// Encoders' own defaults smear the grain and dither that a look is made of.
Settings default_settings(const AVCodec& codec, AVPixelFormat format, const EncoderSettings& user) {
  const std::string_view name = codec.name;
  Settings quality;
  Settings settings;
  if (name.starts_with("libx264")) {
    quality = {{"crf", "16"}};
  } else if (name == "libx265") {
    quality = {{"crf", "16"}};
    settings = {{"x265-params", "log-level=error"}};
  } else if (name == "libvpx-vp9" || name == "libaom-av1") {
    quality = {{"crf", "20"}};
    settings = {{"b", "0"}, {"row-mt", "1"}, {"cpu-used", name == "libaom-av1" ? "6" : "4"}};
  } else if (name == "libvpx") {
    settings = {{"b", "50M"}, {"auto-alt-ref", "0"}};
    quality = {{"crf", "8"}};
  } else if (codec.id == AV_CODEC_ID_MJPEG || name == "mpeg4" || name == "mpeg2video") {
    quality = {{"flags", "+qscale"}, {"global_quality", std::to_string(2 * FF_QP2LAMBDA)}};
  } else if (codec.id == AV_CODEC_ID_PRORES) {
    settings = {{"profile", format == AV_PIX_FMT_YUV422P10 ? "3" : "4"}};
  } else if (codec.id == AV_CODEC_ID_FFV1) {
    settings = {{"level", "3"}, {"g", "1"}};
  } else if (codec.id == AV_CODEC_ID_GIF) {
    // The encoder compares indices to find what changed, which is wrong across palettes.
    settings = {{"gifflags", "0"}};
  }
  const auto is_given = [&](const char* key) { return user.options.contains(key); };
  if (!is_given("b") && !is_given("qp") && !is_given("lossless")) settings.merge(quality);
  return settings;
}

void apply(AVCodecContext& encoder, const std::string& flag, const std::string& key,
           const std::string& value) {
  const int status = av_opt_set(&encoder, key.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN);
  if (status == AVERROR_OPTION_NOT_FOUND) {
    std::vector<std::string> names;
    for (const void* owner : {static_cast<void*>(&encoder), av_opt_child_next(&encoder, nullptr)}) {
      for (const AVOption* option = nullptr; (option = av_opt_next(owner, option)) != nullptr;) {
        if (option->type != AV_OPT_TYPE_CONST) names.emplace_back(option->name);
      }
    }
    throw UsageError(fmt::format("{0}: {1} has no option '{2}'. {3} `ffmpeg -h encoder={1}` lists them.",
                                 flag, encoder.codec->name, key, suggest(key, names)));
  }
  if (status < 0) {
    throw UsageError(fmt::format("{0}: {1} cannot take {2}={3} ({4}). See `ffmpeg -h encoder={1}`.", flag,
                                 encoder.codec->name, key, value, error_text(status)));
  }
}

PixelFormat choose_color(PixelFormat layout, const AVCodecContext& encoder, const Muxer& muxer,
                         const ClipWriteOptions& options) {
  if (layout.model != ColorModel::yuv) return layout;
  const PixelFormat& source = options.clip.format;
  if (keeps_source(*encoder.codec, options)) {
    layout.matrix = source.matrix == YuvMatrix::bt2020 ? YuvMatrix::bt709 : source.matrix;
    layout.full_range = source.full_range;
    layout.siting = source.siting;
  }
  if (muxer.container().untagged) {
    layout.matrix = matrix_by_size(options.clip.size);
    // Y4M does have a word for the range.
    layout.full_range &= encoder.codec_id == AV_CODEC_ID_WRAPPED_AVFRAME;
  }
  // These codecs have one matrix only.
  if (encoder.codec_id == AV_CODEC_ID_MJPEG || encoder.codec_id == AV_CODEC_ID_VP8)
    layout.matrix = YuvMatrix::bt601;
  if (encoder.codec_id == AV_CODEC_ID_MJPEG) layout.siting = ChromaSiting::center;
  layout.full_range |= is_jpeg_format(encoder.pix_fmt);
  return layout;
}

void set_geometry(AVCodecContext& encoder, const Muxer& muxer, const ClipInfo& clip) {
  encoder.width = clip.size.width;
  encoder.height = clip.size.height;
  if (av_match_name(avcodec_get_name(encoder.codec_id), "h264,hevc,mpeg2video,utvideo,huffyuv") != 0 ||
      encoder.codec->name == std::string_view("libsvtav1")) {
    const AVPixFmtDescriptor& about = *av_pix_fmt_desc_get(encoder.pix_fmt);
    encoder.width = FFALIGN(encoder.width, 1 << about.log2_chroma_w);
    encoder.height = FFALIGN(encoder.height, 1 << about.log2_chroma_h);
  }
  if (muxer.container().pixel_aspect) encoder.sample_aspect_ratio = to_av(clip.pixel_aspect);
  encoder.field_order = AV_FIELD_PROGRESSIVE;
  encoder.framerate = to_av(clip.frame_rate);
  const bool counts_frames = muxer.container().constant_rate ||
                             av_match_name(encoder.codec->name, "mpeg1video,mpeg2video,mpeg4") != 0;
  encoder.time_base = encoder.codec_id == AV_CODEC_ID_GIF ? AVRational{1, 100}
                      : counts_frames                     ? av_inv_q(encoder.framerate)
                                                          : to_av(clip.time_base);
}

}  // namespace

Encoder open_encoder(const Muxer& muxer, const ClipWriteOptions& options) {
  const EncoderSettings& user = options.encoder;
  const AVCodec& codec = choose_codec(muxer, options);
  CodecPtr context(allocated(avcodec_alloc_context3(&codec)));
  AVCodecContext& encoder = *context;
  encoder.pix_fmt = choose_format(codec, muxer, options);
  encoder.thread_count = options.threads;
  set_geometry(encoder, muxer, options.clip);

  const PixelFormat layout = layout_of(nearest_direct(encoder.pix_fmt)).value_or(PixelFormat{});
  const ColorTags tags = tags_of(choose_color(layout, encoder, muxer, options));
  encoder.colorspace = tags.matrix;
  encoder.color_range = tags.range;
  encoder.color_primaries = tags.primaries;
  encoder.color_trc = tags.transfer;
  encoder.chroma_sample_location = tags.siting;

  for (const auto& [key, value] : default_settings(codec, encoder.pix_fmt, user)) {
    av_opt_set(&encoder, key.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN);
  }
  if (user.crf) apply(encoder, "--crf", "crf", fmt::format("{}", *user.crf));
  const AVPixelFormat chosen = encoder.pix_fmt;
  const Size size{encoder.width, encoder.height};
  for (const auto& [key, value] : user.options) apply(encoder, "--encoder-option", key, value);
  if (encoder.pix_fmt != chosen || Size{encoder.width, encoder.height} != size) {
    throw UsageError("--encoder-option: cannot change the picture itself. Use --pixel-format or --size.");
  }
  encoder.flags |= muxer.encoder_flags();
  if (const int status = avcodec_open2(&encoder, &codec, nullptr); status < 0) {
    throw UsageError(fmt::format(
        "{}: {} cannot encode {}x{} {} with these settings ({}). Change --encoder-option, --size or --codec.",
        muxer.name(), codec.name, size.width, size.height, av_get_pix_fmt_name(chosen), error_text(status)));
  }
  // The user's options may have changed the matrix or the range, and pixels must be as they are tagged.
  return {std::move(context), described(layout,
                                        {.matrix = encoder.colorspace,
                                         .range = encoder.color_range,
                                         .primaries = AVCOL_PRI_BT709,
                                         .siting = encoder.chroma_sample_location},
                                        size)};
}

}  // namespace halation::av
