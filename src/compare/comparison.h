#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "compare/mask.h"
#include "compare/result.h"
#include "compare/tolerance.h"
#include "render/clip_job.h"

namespace halation {

/// What decides a comparison, and which costly figures to take although no limit needs them.
struct Criteria {
  Tolerance tolerance;
  Ignored ignored;
  bool ssim = false;
  bool flip = false;
};

/// The frames of a still or a clip. Nothing is read before the first call.
struct FrameSource {
  /// Gives nothing after the last frame, however often it is called. Throws MediaError.
  std::function<std::optional<Frame>()> next;
  bool is_clip = false;
};

/// Goes by content, and by extension for a file that is damaged or absent. A pipe counts as a still.
bool holds_clip(const std::filesystem::path& path);
/// Whether a file in a folder is a still or a clip, or is named like one.
bool is_media(const std::filesystem::path& path);

/// Throws the MediaError for a range that starts after a clip's end, which would otherwise compare nothing.
[[noreturn]] void refuse_late_start(const std::string& clip, std::int64_t first);

/// A source of the one frame that `make` gives.
FrameSource lone_frame(std::function<Frame()> make);
FrameSource open_media(const std::filesystem::path& path, FrameRange range = {});

/// Gives each frame's verdict in turn, and keeps the worst.
class Judge {
 public:
  /// `first_frame` is the number of the first frame that add() is given.
  Judge(bool is_clip, std::int64_t first_frame) : is_clip_(is_clip), first_frame_(first_frame) {}

  /// A frame that both sides have, which failed if `frame.reason` is not empty.
  void add(Result frame);
  /// A frame that only one side has.
  void add_unmatched(bool is_actual) { ++(is_actual ? tally_.actual : tally_.expected); }
  Result verdict() const;

 private:
  bool is_clip_;
  std::int64_t first_frame_;
  FrameTally tally_;
  std::optional<Result> worst_;
};

/// Reads both sides at once and to their ends, holding each frame to `criteria`. Throws if either is damaged.
Result compare_frames(const FrameSource& actual, const FrameSource& expected, const Criteria& criteria,
                      std::int64_t first_frame = 0);

/// Compares two stills or clips, over `range` of each clip. Either may be a pipe, which is taken to hold what
/// the other does.
Result compare_files(const std::filesystem::path& actual, const std::filesystem::path& expected,
                     const Criteria& criteria, FrameRange range = {});

/// The result for a picture without a counterpart: Status::added or Status::missing.
Result unmatched(Status status, const FrameSource& source, std::string reason);

}  // namespace halation
