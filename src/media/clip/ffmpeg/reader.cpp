#include <algorithm>
#include <cmath>

#include "media/clip/ffmpeg/decoder.h"
#include "media/clip/ffmpeg/importer.h"
#include "media/clip/ffmpeg/module.h"

namespace halation::av {
namespace {

/// A picture with its place on the file's own timeline.
struct Decoded {
  FramePtr picture;
  std::int64_t pts = 0;
};

class Reader final : public ClipReader {
 public:
  Reader(std::filesystem::path path, ClipReadOptions options)
      : path_(std::move(path)),
        options_(std::move(options)),
        decoder_(std::make_unique<Decoder>(path_, options_)),
        importer_(decoder_->stream(), options_.as_data) {
    AVStream& stream = decoder_->stream();
    const AVFormatContext& file = decoder_->demuxer().file();
    info_.time_base = from_av(stream.time_base);
    info_.seekable = decoder_->demuxer().seekable();
    info_.has_chapters = file.nb_chapters > 0;
    const AVRational rate = av_guess_frame_rate(const_cast<AVFormatContext*>(&file), &stream, nullptr);
    if (rate.num > 0 && rate.den > 0 && av_q2d(rate) <= 1000) info_.frame_rate = from_av(rate);
    usual_duration_ =
        std::max<std::int64_t>(av_rescale_q(1, to_av(info_.frame_rate.inverse()), stream.time_base), 1);
    const double seconds = static_cast<double>(std::max<std::int64_t>(file.duration, 0)) / AV_TIME_BASE;
    info_.estimated_frames =
        stream.nb_frames > 0 ? stream.nb_frames : std::llround(seconds * info_.frame_rate.value());

    decode_ahead();
    if (!ahead_.picture) fail_damaged(decoder_->demuxer().name(), "it has no frames");
    first_pts_ = ahead_.pts;
    // Sound before zero is an encoder's run-up, which players skip.
    const std::int64_t file_start = std::max<std::int64_t>(file.start_time, 0);
    origin_ = std::min(first_pts_, av_rescale_q(file_start, microseconds, stream.time_base));
    if (file.nb_streams == 1) origin_ = first_pts_;
    info_.first_start = first_pts_ - origin_;

    const AVRational aspect =
        av_guess_sample_aspect_ratio(const_cast<AVFormatContext*>(&file), &stream, ahead_.picture.get());
    if (aspect.num > 0) info_.pixel_aspect = from_av(importer_.transposes() ? av_inv_q(aspect) : aspect);
    const Frame first = importer_.import(FramePtr(allocated(av_frame_clone(ahead_.picture.get()))));
    info_.size = first.size;
    info_.format = first.format;
  }

  const ClipInfo& info() const override { return info_; }

  std::optional<ClipFrame> next() override {
    if (!ahead_.picture) return std::nullopt;
    const std::int64_t index = position_;
    Decoded now = advance();
    const std::int64_t duration =
        ahead_.picture ? ahead_.pts - now.pts : last_duration(now.pts, duration_of(*now.picture));
    return ClipFrame{importer_.import(std::move(now.picture)), index,
                     static_cast<double>(now.pts - first_pts_) * info_.time_base.num / info_.time_base.den,
                     now.pts - origin_, duration};
  }

  void skip_to(std::int64_t index) override {
    // Nearby frames are decoded sooner than the file is indexed.
    constexpr int nearby = 30;
    if (index - position_ > nearby && info_.seekable) jump_towards(index);
    while (position_ < index && ahead_.picture) advance();
  }

  const std::vector<std::int64_t>& timeline() override {
    if (!timeline_.empty()) return timeline_;
    if (!info_.seekable) {
      throw UsageError(
          fmt::format("{}: the frames of a pipe cannot be counted beforehand. Save it as a file.",
                      decoder_->demuxer().name()));
    }
    std::int64_t end = 0;
    if (const FrameIndex* index = frame_index()) {
      for (const std::int64_t pts : index->pts) timeline_.push_back(pts - origin_);
      end = timeline_.back() + last_duration(index->pts.back(), index->last_duration);
    } else {
      Reader counter(path_, options_);
      while (const std::optional<ClipFrame> frame = counter.next()) {
        timeline_.push_back(frame->start);
        end = frame->start + frame->duration;
      }
    }
    timeline_.push_back(end);
    return timeline_;
  }

  std::shared_ptr<Tracks> tracks() override {
    const std::int64_t origin = av_rescale_q(origin_, to_av(info_.time_base), microseconds);
    if (info_.seekable) {
      return std::make_shared<Tracks>(std::make_shared<Demuxer>(path_), Tracks::Feed::own, origin);
    }
    if (decoder_->piped_tracks()) decoder_->piped_tracks()->set_origin(origin);
    return decoder_->piped_tracks();
  }

 private:
  /// Decodes the next picture, and gives it a time later than the one before, whatever the file says.
  void decode_ahead() {
    ahead_.picture = decoder_->next();
    if (!ahead_.picture) return;
    const std::int64_t stamp = ahead_.picture->best_effort_timestamp;
    std::int64_t pts = stamp != AV_NOPTS_VALUE ? stamp + restarts_ : 0;
    if (position_ > 0 && (stamp == AV_NOPTS_VALUE || pts <= ahead_.pts)) {
      // Recordings that were put end to end start their clock again.
      const bool restarted = stamp != AV_NOPTS_VALUE && pts < ahead_.pts &&
                             (ahead_.picture->pict_type == AV_PICTURE_TYPE_I ||
                              (ahead_.pts - pts) * info_.time_base.value() > 0.5);
      if (restarted) restarts_ += ahead_.pts + usual_duration_ - pts;
      pts = ahead_.pts + (restarted || stamp == AV_NOPTS_VALUE ? usual_duration_ : 1);
    }
    ahead_.pts = pts;
  }

  Decoded advance() {
    Decoded now{std::move(ahead_.picture), ahead_.pts};
    ++position_;
    decode_ahead();
    if (index_ &&
        (ahead_.picture ? position_ >= std::ssize(index_->pts) || ahead_.pts != index_->pts[position_]
                        : position_ < std::ssize(index_->pts))) {
      fail_damaged(decoder_->demuxer().name(),
                   fmt::format("frame {} is not where its packet says", position_));
    }
    return now;
  }

  std::int64_t last_duration(std::int64_t pts, std::int64_t of_packet) const {
    // An MP4's packets last until the next is decoded, not shown, but its header knows where the picture
    // ends.
    const AVStream& stream = decoder_->stream();
    if (decoder_->demuxer().is("mov") && info_.seekable && stream.duration > pts - first_pts_ &&
        stream.codecpar->video_delay > 0) {
      return stream.duration - (pts - first_pts_);
    }
    return of_packet > 0 ? of_packet : usual_duration_;
  }

  const FrameIndex* frame_index() {
    if (!indexed_) {
      Demuxer demuxer(path_);
      index_ = index_frames(demuxer);
      if (index_ && index_->pts.front() != first_pts_) index_.reset();
      indexed_ = true;
    }
    return index_ ? &*index_ : nullptr;
  }

  /// Moves to frame `target`, or the last, by way of the keyframe before it. Where that cannot be done
  /// exactly, moves to an earlier frame.
  void jump_towards(std::int64_t target) {
    const FrameIndex* index = frame_index();
    if (index == nullptr || !ahead_.picture) return;
    target = std::min(target, std::ssize(index->pts) - 1);
    const std::int64_t pts = index->pts[target];
    decoder_->jump_to(
        *std::prev(std::ranges::upper_bound(index->keyframes, pts, {}, &FrameIndex::Keyframe::pts)));
    try {
      while (ahead_.picture && ahead_.picture->best_effort_timestamp < pts) ahead_.picture = decoder_->next();
    } catch (const MediaError&) {
      ahead_.picture.reset();
    }
    if (ahead_.picture && ahead_.picture->best_effort_timestamp == pts) {
      ahead_.pts = pts;
      position_ = target;
      return;
    }
    // Not every keyframe is a clean start. If the file is damaged instead, decoding from the top says so.
    decoder_ = std::make_unique<Decoder>(path_, options_);
    position_ = 0;
    decode_ahead();
  }

  std::filesystem::path path_;
  ClipReadOptions options_;
  std::unique_ptr<Decoder> decoder_;
  Importer importer_;
  ClipInfo info_;
  std::int64_t usual_duration_ = 1;
  std::int64_t first_pts_ = 0;
  std::int64_t origin_ = 0;    ///< The timestamp that is zero for picture and sound.
  std::int64_t restarts_ = 0;  ///< The ticks lost to the clock's starting again.

  /// The frame that next() will give. A frame lasts until the one after it, so the reader stays one ahead.
  Decoded ahead_;
  std::int64_t position_ = 0;

  bool indexed_ = false;
  std::optional<FrameIndex> index_;
  std::vector<std::int64_t> timeline_;
};

}  // namespace

std::unique_ptr<ClipReader> open_reader(const std::filesystem::path& path, const ClipReadOptions& options) {
  return std::make_unique<Reader>(path, options);
}

}  // namespace halation::av
