#include <algorithm>
#include <cstring>

#include "media/clip/ffmpeg/carrier.h"
#include "media/clip/ffmpeg/encoder.h"
#include "media/clip/ffmpeg/module.h"
#include "media/clip/ffmpeg/palette.h"
#include "media/clip/ffmpeg/part_label.h"
#include "media/clip/ffmpeg/pixels.h"

namespace halation::av {
namespace {

/// Browsers show a GIF frame of one hundredth of a second for ten.
constexpr std::int64_t shortest_gif_frame = 2;

void copy_pixels(const Frame& from, const Frame& to) {
  for (int plane = 0; plane < from.format.planes(); ++plane) {
    for (int y = 0; y < from.format.plane_size(from.size, plane).height; ++y) {
      std::memcpy(to.row(y, plane), from.row(y, plane), from.row_bytes(plane));
    }
  }
}

/// Repeats the last column and row of `frame` out to `padded`, for which its planes have room.
void repeat_edges(const Frame& frame, Size padded) {
  const int bytes = frame.format.pixel_bytes();
  for (int plane = 0; plane < frame.format.planes(); ++plane) {
    const Size from = frame.format.plane_size(frame.size, plane);
    const Size to = frame.format.plane_size(padded, plane);
    for (int y = 0; y < from.height && to.width > from.width; ++y) {
      std::uint8_t* end = frame.row(y, plane) + frame.row_bytes(plane);
      std::memcpy(end, end - bytes, bytes);
    }
    if (to.height > from.height) {
      std::memcpy(frame.row(from.height, plane), frame.row(from.height - 1, plane),
                  std::size_t(to.width) * bytes);
    }
  }
}

class Writer final : public ClipWriter {
 public:
  Writer(const ClipSink& sink, const ClipWriteOptions& options)
      : options_(options),
        muxer_(sink),
        encoder_(open_encoder(muxer_, options)),
        codec_(*encoder_.context),
        stream_(muxer_.add_stream(codec_)),
        padded_{codec_.width, codec_.height},
        direct_(nearest_direct(codec_.pix_fmt)),
        pool_(direct_, padded_) {
    if (codec_.pix_fmt == AV_PIX_FMT_PAL8) indexed_pool_.emplace(AV_PIX_FMT_PAL8, padded_);
    if (options.tracks) {
      carrier_.emplace(options.tracks, muxer_, to_microseconds(options.cut_start), options.cut_end,
                       to_microseconds(options.end));
    }
    if (options.part) {
      allocated(av_dict_set(&muxer_.file().metadata, part_label_key, format_label(*options.part).c_str(), 0));
    }
    muxer_.start();
  }

  Frame new_frame() override { return view_of(pool_.get(), options_.clip.size, format()); }
  const PixelFormat& format() const override { return encoder_.format; }

  void write(const Frame& picture, std::int64_t start, std::int64_t duration) override {
    if (picture.size != options_.clip.size || picture.format != format()) {
      throw std::logic_error("a frame does not have its clip's size and format");
    }
    end_ = start + duration;
    const std::int64_t pts = std::max(to_output(start), next_pts_);
    const std::int64_t end = to_output(end_);
    if (is_gif() && pts >= end && next_pts_ > 0) return;
    next_pts_ = pts + (is_gif() ? shortest_gif_frame : 1);
    last_pts_ = pts;
    durations_[pts] = std::max<std::int64_t>(end - pts, 1);

    const FramePtr frame = for_encoder(picture);
    frame->pts = pts;
    encode(frame.get());
    // Y4M has no other way to hold a frame for longer.
    while (codec_.codec_id == AV_CODEC_ID_WRAPPED_AVFRAME && next_pts_ < end) {
      frame->pts = next_pts_++;
      encode(frame.get());
    }
    if (carrier_) carrier_->advance(to_microseconds(end_));
  }

  void finish() override {
    encode(nullptr);
    if (carrier_) carrier_->finish(to_microseconds(options_.end.value_or(end_)));
    if (is_gif()) {
      const std::int64_t delay =
          std::clamp<std::int64_t>(to_output(end_) - last_pts_, shortest_gif_frame, 65535);
      av_opt_set_int(muxer_.file().priv_data, "final_delay", delay, 0);
    }
    muxer_.finish();
  }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes = carrier_ ? carrier_->notes() : std::vector<std::string>();
    if (padded_ != options_.clip.size) {
      notes.push_back(fmt::format("{}: {} needs even sides, so the edge is repeated to make {}x{}.",
                                  muxer_.name(), codec_.codec->name, padded_.width, padded_.height));
    }
    return notes;
  }

 private:
  bool is_gif() const { return codec_.codec_id == AV_CODEC_ID_GIF; }
  std::int64_t to_microseconds(std::int64_t ticks) const {
    return av_rescale_q(ticks, to_av(options_.clip.time_base), microseconds);
  }
  std::optional<std::int64_t> to_microseconds(std::optional<std::int64_t> ticks) const {
    return ticks ? std::optional(to_microseconds(*ticks)) : std::nullopt;
  }
  std::int64_t to_output(std::int64_t ticks) const {
    return av_rescale_q(ticks - options_.cut_start.value_or(0), to_av(options_.clip.time_base),
                        codec_.time_base);
  }

  FramePtr for_encoder(Frame picture) {
    FramePtr frame;
    if (indexed_pool_) {
      frame = indexed_pool_->get();
      palette_.quantize(picture, {frame->data[0], frame->linesize[0]},
                        std::span<std::uint32_t, 256>(reinterpret_cast<std::uint32_t*>(frame->data[1]), 256));
    } else {
      if (const AVFrame* behind = picture_behind(picture); behind == nullptr || !pool_.gave(*behind)) {
        const Frame copy = new_frame();
        copy_pixels(picture, copy);
        picture = copy;
      }
      repeat_edges(picture, padded_);
      const AVFrame& direct = *picture_behind(picture);
      frame = direct_ == codec_.pix_fmt ? FramePtr(allocated(av_frame_clone(&direct)))
                                        : repacker_.repack(direct, codec_.pix_fmt);
    }
    frame->colorspace = codec_.colorspace;
    frame->color_range = codec_.color_range;
    frame->color_primaries = codec_.color_primaries;
    frame->color_trc = codec_.color_trc;
    frame->chroma_location = codec_.chroma_sample_location;
    frame->sample_aspect_ratio = codec_.sample_aspect_ratio;
    frame->quality = codec_.global_quality;
    return frame;
  }

  void encode(const AVFrame* frame) {
    muxer_.encode(codec_, frame, stream_, [this](AVPacket& packet) {
      if (const auto known = durations_.extract(packet.pts)) packet.duration = known.mapped();
    });
  }

  ClipWriteOptions options_;
  Muxer muxer_;
  Encoder encoder_;
  AVCodecContext& codec_;
  const AVStream& stream_;
  Size padded_;
  AVPixelFormat direct_;
  PicturePool pool_;
  std::optional<PicturePool> indexed_pool_;
  Palette palette_;
  Repacker repacker_;
  std::optional<Carrier> carrier_;

  /// Of the frames inside the encoder, by timestamp, since not every encoder passes them on.
  std::map<std::int64_t, std::int64_t> durations_;
  std::int64_t last_pts_ = 0;
  std::int64_t next_pts_ = 0;  ///< The earliest that the next frame may have.
  std::int64_t end_ = 0;
};

}  // namespace

std::unique_ptr<ClipWriter> open_writer(const ClipSink& sink, const ClipWriteOptions& options) {
  return std::make_unique<Writer>(sink, options);
}

}  // namespace halation::av
