#include "compare/comparison.h"

#include <fmt/core.h>
#include <tbb/parallel_invoke.h>

#include <limits>
#include <utility>

#include "base/text.h"
#include "halation/error.h"
#include "media/clip/reader.h"
#include "media/still/color_profile.h"
#include "media/still/still.h"

namespace halation {
namespace {

MediaKind kind_of(const std::filesystem::path& path) {
  try {
    return std::filesystem::is_regular_file(path) ? identify(path).kind : MediaKind::unknown;
  } catch (const std::runtime_error&) {
    return MediaKind::unknown;  // Reading it will say why.
  }
}

/// Ranks frames: any failure before any pass, and then by error.
std::pair<bool, double> badness(const Result& frame) {
  const bool failed = !frame.reason.empty();
  if (frame.figures) return {failed, frame.figures->mean_squared_error};
  return {failed, failed ? std::numeric_limits<double>::infinity() : 0};
}

FrameSource open_clip(const std::filesystem::path& path, FrameRange range) {
  auto next = [path, range, reader = std::shared_ptr<ClipReader>()]() mutable -> std::optional<Frame> {
    if (range.first == range.end) return std::nullopt;
    const bool is_first = !reader;
    if (is_first) {
      reader = ClipReader::open(path);
      if (range.first > 0) reader->skip_to(range.first);
    }
    const std::optional<ClipFrame> frame = reader->next();
    if (is_first && !frame) refuse_late_start(path, range.first);
    ++range.first;
    if (frame) return frame->picture;
    range.end = range.first;
    return std::nullopt;
  };
  return {next, true};
}

}  // namespace

bool holds_clip(const std::filesystem::path& path) {
  const MediaKind kind = kind_of(path);
  if (kind != MediaKind::unknown) return kind == MediaKind::clip;
  return has_media_extension(path) && !still_format_of_extension(path.extension().string());
}

bool is_media(const std::filesystem::path& path) {
  return has_media_extension(path) || kind_of(path) != MediaKind::unknown;
}

void refuse_late_start(const std::string& clip, std::int64_t first) {
  throw MediaError(fmt::format("{}: the clip ends before frame {}. Choose earlier frames.", clip, first));
}

FrameSource lone_frame(std::function<Frame()> make) {
  return {[make = std::move(make), done = false]() mutable -> std::optional<Frame> {
    if (std::exchange(done, true)) return std::nullopt;
    return make();
  }};
}

FrameSource open_media(const std::filesystem::path& path, FrameRange range) {
  if (holds_clip(path)) return open_clip(path, range);
  return lone_frame([path] { return read_still(path, {.own_passes = false}).frame; });
}

void Judge::add(Result frame) {
  const std::int64_t number = first_frame_ + tally_.actual++;
  ++tally_.expected;
  if (!frame.reason.empty() && tally_.failed++ == 0) tally_.first_failed = number;
  if (worst_ && badness(frame) <= badness(*worst_)) return;
  if (frame.evidence.expected) tally_.worst = number;
  worst_ = std::move(frame);
}

Result Judge::verdict() const {
  Result result = worst_.value_or(Result());
  if (is_clip_ || tally_.actual != tally_.expected) {
    std::vector<std::string> reasons;
    if (tally_.actual != tally_.expected) {
      reasons.push_back(fmt::format("the frame count is {}, expected {}", tally_.actual, tally_.expected));
    }
    if (tally_.first_failed) {
      reasons.push_back(fmt::format("{} of {} frames failed, first frame {}{}: {}", tally_.failed,
                                    std::min(tally_.actual, tally_.expected), *tally_.first_failed,
                                    tally_.worst ? fmt::format(", worst frame {}", *tally_.worst) : "",
                                    result.reason));
    }
    result.reason = join(reasons, "; ");
    result.frames = tally_;
  }
  result.status = result.reason.empty() ? Status::passed : Status::different;
  return result;
}

Result compare_frames(const FrameSource& actual, const FrameSource& expected, const Criteria& criteria,
                      std::int64_t first_frame) {
  const Tolerance& tolerance = criteria.tolerance;
  MeasureOptions options{.threshold = tolerance.threshold.value_or(0),
                         .ssim = criteria.ssim || tolerance.min_ssim,
                         .flip = criteria.flip || tolerance.max_flip};
  Judge judge(actual.is_clip || expected.is_clip, first_frame);
  for (;;) {
    std::optional<Frame> a;
    std::optional<Frame> b;
    tbb::parallel_invoke([&] { a = actual.next(); }, [&] { b = expected.next(); });
    if (!a && !b) return judge.verdict();
    if (!a || !b) {
      judge.add_unmatched(a.has_value());
      continue;
    }
    Result frame;
    if (a->size == b->size) {
      if (!options.counted || options.counted->size != a->size) {
        options.counted = criteria.ignored.counted(a->size);
      }
      frame.figures = measure(*a, *b, options);
      frame.reason = join(tolerance.breaches(*frame.figures), "; ");
    } else {
      frame.reason = fmt::format("the size is {}x{}, expected {}x{}", a->size.width, a->size.height,
                                 b->size.width, b->size.height);
    }
    frame.evidence = {a, b, options};
    judge.add(std::move(frame));
  }
}

Result compare_files(const std::filesystem::path& actual, const std::filesystem::path& expected,
                     const Criteria& criteria, FrameRange range) {
  if (holds_clip(actual) || holds_clip(expected)) {
    const auto open = [&](const std::filesystem::path& path) {
      return path == "-" || is_other(path) ? open_clip(path, range) : open_media(path, range);
    };
    return compare_frames(open(actual), open(expected), criteria, range.first);
  }
  const ReadOptions options{.own_passes = false, .keep_profile = true};
  Still a;
  Still b;
  tbb::parallel_invoke([&] { a = read_still(actual, options); }, [&] { b = read_still(expected, options); });
  // Under one profile the stored samples decide, since a conversion could hide a difference between them.
  if (a.icc_profile != b.icc_profile) {
    convert_to_srgb(a.frame, a.icc_profile);
    convert_to_srgb(b.frame, b.icc_profile);
  }
  return compare_frames(lone_frame([&] { return a.frame; }), lone_frame([&] { return b.frame; }), criteria);
}

Result unmatched(Status status, const FrameSource& source, std::string reason) {
  Result result{.status = status, .reason = std::move(reason)};
  (status == Status::added ? result.evidence.actual : result.evidence.expected) = source.next();
  return result;
}

}  // namespace halation
