#include "render/clip_job.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <cstring>
#include <future>
#include <utility>

#include "base/stopwatch.h"
#include "halation/error.h"
#include "media/clip/container.h"
#include "render/clip_fingerprint.h"
#include "render/clip_output.h"
#include "render/clip_pacer.h"
#include "render/clip_source.h"
#include "render/conveyor.h"

namespace halation {
namespace {

/// Enough to ride out a slow keyframe on either side, and few enough to stay small beside the codecs' own.
constexpr std::size_t frames_between_stages = 3;

int nearest_side(double side) { return static_cast<int>(std::clamp(std::round(side), 1.0, 1e9)); }

/// `picture` scaled to fit `size`, with black bars if it has another shape.
Frame letterboxed(const Frame& picture, Size size) {
  const double scale = std::min(static_cast<double>(size.width) / picture.size.width,
                                static_cast<double>(size.height) / picture.size.height);
  const SampleType type = picture.format.bits > 8 ? SampleType::u16 : SampleType::u8;
  Frame whole = Frame::allocate(size, PixelFormat::rgb(type, picture.format.alpha));
  std::memset(whole.row(0), 0, whole.row_bytes() * size.height);
  Frame inner = whole;
  inner.size = {nearest_side(picture.size.width * scale), nearest_side(picture.size.height * scale)};
  inner.planes[0].data = whole.row((size.height - inner.size.height) / 2) +
                         (size.width - inner.size.width) / 2 * whole.format.pixel_bytes();
  Renderer(Look(), {.size = inner.size}).render_into(picture, inner);
  return whole;
}

class ClipRun {
 public:
  explicit ClipRun(const ClipJob& job)
      : job_(job),
        look_(job.look),
        threads_(tbb::this_task_arena::max_concurrency()),
        container_(find_container(output_extension(job))),
        source_(job, look_, threads_),
        input_(source_.input().info()),
        pacer_(input_, source_.is_timed() ? job.fps : std::nullopt),
        range_(job.frames) {}

  ClipReport run() {
    ClipWriteOptions options{.extension = output_extension(job_),
                             .encoder = job_.encoder,
                             .clip = pacer_.output(),
                             .threads = threads_,
                             .if_exists = job_.write.if_exists};
    if (job_.shard || (range_.end && input_.has_chapters && input_.seekable)) plan_ahead(options);
    source_.skip_to(range_.first);
    std::optional<Shot> first = source_.next();
    if (!first) refuse_range();
    if (!job_.shard && range_.first > 0)
      options.cut_start = pacer_.boundary(range_.first, first->frame.start).tick;
    prepare_renderer(*first, options);
    // The first part carries the sound of them all, so that it has no seams when they are joined.
    if (!writes_numbered_frames(job_) && (!job_.shard || job_.shard->number == 1)) {
      options.tracks = job_.audio.empty() ? source_.input().tracks() : open_soundtrack(job_.audio);
      options.cut_end = job_.frames.end || !job_.audio.empty();
    }
    output_ = ClipOutput::open(job_, options);
    run_stages(*std::move(first));
    return finish();
  }

 private:
  [[noreturn]] void refuse_range() {
    const std::string length =
        input_.seekable ? fmt::format("has {} frames", source_.input().count_frames()) : "ends sooner";
    throw UsageError(fmt::format("{}: --frames starts at {}, but the clip {}. Frames count from 0.",
                                 source_.name(), job_.frames.first, length));
  }

  /// Works out what must be known before the first frame is written: where the picture ends, and which frames
  /// are this shard's.
  void plan_ahead(ClipWriteOptions& options) {
    if (job_.shard && container_ != nullptr && !container_->joins) {
      throw UsageError(
          fmt::format("--shard: parts in {} cannot be joined. Render them as mkv, mp4, mov or webm.",
                      container_->extension));
    }
    const std::vector<std::int64_t>& timeline = source_.input().timeline();
    const auto boundary = [&](std::int64_t index) { return pacer_.boundary(index, timeline[index]); };
    const std::int64_t first = range_.first;
    const std::int64_t end = std::min(range_.end.value_or(INT64_MAX), std::ssize(timeline) - 1);
    if (first >= end) refuse_range();
    options.end = boundary(end).tick;
    if (!job_.shard) return;

    const auto [number, count] = *job_.shard;
    // Rounding up, so that the first part, which has the sound, is never the one left empty.
    const auto part_start = [&, count = count](std::int64_t part) {
      return first + (part * (end - first) + count - 1) / count;
    };
    range_ = {part_start(number - 1), part_start(number)};
    const Boundary from = boundary(range_.first);
    const Boundary to = boundary(part_start(number));
    if (count > end - first || from.number == to.number) {
      throw UsageError(fmt::format("{}: there are too few frames for {} parts. Give --shard fewer.",
                                   source_.name(), count));
    }
    if (first > 0) options.cut_start = boundary(first).tick;
    const std::int64_t zero = options.cut_start.value_or(0);
    options.part = {number,           count,          fingerprint(job_, look_), to.number - from.number,
                    from.tick - zero, to.tick - zero, options.clip.time_base};
  }

  void prepare_renderer(Shot& first, ClipWriteOptions& options) {
    conform(first);
    RenderOptions render = job_.render;
    // Pixels stay as oblong as they came, unless the output cannot say so or is given a size.
    const bool is_sized = render.size != Size{};
    if (input_.pixel_aspect.value() != 1 &&
        (is_sized || container_ == nullptr || !container_->pixel_aspect)) {
      render.size = {};
      const Size own = Renderer(look_, render).output_size(first.frame.picture, first.passes);
      const double shape = own.width * input_.pixel_aspect.value() / own.height;
      render.size = is_sized ? job_.render.size : Size{0, own.height};
      if (render.size.width == 0) render.size.width = nearest_side(render.size.height * shape);
      if (render.size.height == 0) render.size.height = nearest_side(render.size.width / shape);
      options.clip.pixel_aspect = {};
    }
    renderer_ = Renderer(look_, render);
    options.clip.size = renderer_.output_size(first.frame.picture, first.passes);
    options.clip.format.alpha |= renderer_.result_format(first.frame.picture, first.passes).alpha;
    options.plain = plain_ = look_.is_plain() && options.clip.size == input_.size;
  }

  /// A clip has one size, that of its first frame.
  void conform(Shot& shot) const {
    if (shot.frame.picture.size != input_.size)
      shot.frame.picture = letterboxed(shot.frame.picture, input_.size);
  }

  void run_stages(Shot first) {
    Conveyor<Shot> decoded(frames_between_stages);
    Conveyor<ClipFrame> rendered(frames_between_stages);
    std::future<void> decoding;
    std::future<void> encoding;
    {
      const Conveyor<Shot>::Closer close_decoded(decoded);
      const Conveyor<ClipFrame>::Closer close_rendered(rendered);
      decoding = std::async(std::launch::async, [&] { decode(std::move(first), decoded); });
      encoding = std::async(std::launch::async, [&] { encode(rendered); });
      render(decoded, rendered);
    }
    encoding.get();
    decoding.get();
  }

  void decode(std::optional<Shot> shot, Conveyor<Shot>& decoded) {
    const Conveyor<Shot>::Closer closer(decoded);
    while (shot) {
      const bool is_last = shot->frame.index + 1 == range_.end;
      if (!decoded.push(*std::move(shot)) || is_last) return;
      const Stopwatch stopwatch;
      shot = source_.next();
      decoding_seconds_ += stopwatch.elapsed();
    }
  }

  void render(Conveyor<Shot>& decoded, Conveyor<ClipFrame>& rendered) {
    const std::int64_t end =
        std::min(range_.end.value_or(INT64_MAX),
                 input_.estimated_frames > 0 ? input_.estimated_frames : range_.end.value_or(0));
    while (std::optional<Shot> shot = decoded.pop()) {
      conform(*shot);
      const bool goes_on = pacer_.pace(shot->frame, [&](ClipFrame frame) {
        ++frames_;
        if (!output_->wants(frame.index)) return true;
        if (!plain_ || frame.picture.format != output_->format()) {
          const Frame source = std::exchange(frame.picture, output_->new_frame());
          renderer_.render_into(source, frame.picture, shot->passes, {frame.index, job_.time + frame.time});
        }
        return rendered.push(std::move(frame));
      });
      if (!goes_on) return;
      const std::int64_t done = shot->frame.index + 1 - range_.first;
      if (job_.progress) job_.progress(done, end > 0 ? std::max(end - range_.first, done) : 0);
    }
  }

  void encode(Conveyor<ClipFrame>& rendered) {
    const Conveyor<ClipFrame>::Closer closer(rendered);
    while (const std::optional<ClipFrame> frame = rendered.pop()) {
      const Stopwatch stopwatch;
      output_->write(*frame);
      encoding_seconds_ += stopwatch.elapsed();
    }
  }

  ClipReport finish() {
    if (frames_ == 0) throw UsageError("--fps leaves none of the frames that --frames picks. Pick more.");
    const Stopwatch stopwatch;
    ClipReport report{frames_, output_->finish()};
    report.notes.insert(report.notes.end(), renderer_.notes().begin(), renderer_.notes().end());
    if (job_.render.profile) {
      report.profile = renderer_.profile();
      report.profile.insert(report.profile.begin(), {"decoding", decoding_seconds_});
      report.profile.push_back({"encoding", encoding_seconds_ + stopwatch.elapsed()});
    }
    return report;
  }

  const ClipJob& job_;
  Look look_;
  int threads_;
  const Container* container_;  ///< Null for numbered frames.
  ClipSource source_;
  const ClipInfo& input_;
  Pacer pacer_;
  FrameRange range_;
  Renderer renderer_;
  bool plain_ = false;
  std::unique_ptr<ClipOutput> output_;

  std::int64_t frames_ = 0;
  double decoding_seconds_ = 0;
  double encoding_seconds_ = 0;
};

}  // namespace

ClipReport render_clip(const ClipJob& job) { return ClipRun(job).run(); }

}  // namespace halation
