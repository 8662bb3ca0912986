#include "render/clip_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>
#include <numeric>

#include "halation/error.h"
#include "media/still/input_file.h"
#include "render/folder.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr Rational default_rate{30, 1};

std::vector<fs::path> stills_in(const fs::path& folder) {
  const FolderListing listing = list_folder(folder);
  if (!listing.failures.empty()) throw MediaError(listing.failures.front());
  std::vector<fs::path> files;
  for (const fs::path& file : listing.files) {
    if (file.has_parent_path() || is_hidden(file)) continue;
    if (has_media_extension(file) || identify(folder / file).kind == MediaKind::still)
      files.push_back(folder / file);
  }
  if (files.empty()) {
    throw MediaError(fmt::format(
        "{}: there are no pictures in this folder. Name the one that holds the frames.", folder.string()));
  }
  sort_numerically(files);
  return files;
}

}  // namespace

/// Numbered stills, or one still again and again, as a clip.
class ClipSource::Stills final : public ClipReader {
 public:
  /// `files` is empty if `first` stands for every frame.
  Stills(Still first, std::vector<fs::path> files, std::int64_t count, ReadOptions options, Rational rate,
         int threads)
      : latest_(std::move(first)),
        files_(std::move(files)),
        options_(std::move(options)),
        window_(std::clamp(threads, 1, most_stills_in_flight)),
        info_{.size = latest_.frame.size,
              .format = latest_.frame.format,
              .frame_rate = rate,
              .time_base = rate.inverse(),
              .estimated_frames = count} {}

  const ClipInfo& info() const override { return info_; }
  std::shared_ptr<Tracks> tracks() override { return nullptr; }
  bool is_lone() const { return files_.empty(); }
  /// The EXR layers of the frame that next() gave last.
  const Passes& layers() const { return latest_.passes; }

  std::optional<ClipFrame> next() override {
    if (position_ >= info_.estimated_frames) return std::nullopt;
    if (position_ > 0 && !is_lone()) {
      for (auto index = position_ + std::ssize(ahead_);
           index < std::min(position_ + window_, std::ssize(files_)); ++index) {
        ahead_.push_back(std::async(std::launch::async, read_still, files_[index], options_));
      }
      latest_ = ahead_.front().get();
      ahead_.pop_front();
    }
    const std::int64_t index = position_++;
    return ClipFrame{latest_.frame, index,
                     static_cast<double>(index) * info_.time_base.num / info_.time_base.den, index, 1};
  }

  void skip_to(std::int64_t index) override {
    if (index > position_) ahead_.clear();
    position_ = std::max(position_, index);
  }

  const std::vector<std::int64_t>& timeline() override {
    timeline_.resize(info_.estimated_frames + 1);
    std::iota(timeline_.begin(), timeline_.end(), 0);
    return timeline_;
  }

 private:
  Still latest_;
  std::vector<fs::path> files_;
  ReadOptions options_;
  std::int64_t window_;
  ClipInfo info_;
  std::int64_t position_ = 0;
  std::deque<std::future<Still>> ahead_;
  std::vector<std::int64_t> timeline_;
};

ClipSource::Feed ClipSource::open(const Footage& footage, const ReadOptions& options,
                                  ClipReadOptions clip_options, Rational rate, std::int64_t repeats) {
  const fs::path& path = footage.files.at(0);
  const bool is_pipe = path == "-";
  const std::string name = is_pipe ? "standard input" : path.string();
  const auto feed_of = [&](Still first, std::vector<fs::path> files) {
    const std::int64_t count = files.empty() ? repeats : std::ssize(files);
    auto reader = std::make_unique<Stills>(std::move(first), std::move(files), count, options, rate,
                                           clip_options.threads);
    Stills* stills = reader.get();
    return Feed{name, std::move(reader), stills};
  };

  if (footage.files.size() > 1 || (!is_pipe && fs::is_directory(path))) {
    const std::vector<fs::path> files = footage.files.size() > 1 ? footage.files : stills_in(path);
    return feed_of(read_still(files.front(), options), files);
  }
  if (is_pipe && options.pass.empty() && repeats > 1 &&
      identify_bytes(footage.head).kind == MediaKind::still) {
    return feed_of(decode_still(footage.head + std::string(InputFile(path).whole()), name, options), {});
  }
  if (!is_pipe && fs::is_regular_file(path) && identify(path).kind == MediaKind::still) {
    return feed_of(read_still(path, options), {});
  }
  if (!footage.layer.empty()) {
    throw UsageError(
        fmt::format("{}: a clip has no layer '{}'. Use --layer only with EXR files.", name, footage.layer));
  }
  clip_options.head = footage.head;
  return {name, ClipReader::open(path, clip_options)};
}

ClipSource::ClipSource(const ClipJob& job, const Look& look, int threads) : uses_(look.passes()) {
  const Rational rate = job.fps.value_or(default_rate);
  const bool wants_layers =
      std::ranges::any_of(uses_, [&](const PassUse& use) { return !job.passes.contains(use.name); });
  input_ = open(job.input, {.layer = job.input.layer, .own_passes = wants_layers},
                {.threads = threads, .keep_tracks = job.audio.empty() && !writes_numbered_frames(job)}, rate,
                job.duration ? std::max<std::int64_t>(std::llround(*job.duration * rate.value()), 1)
                             : job.frames.end.value_or(1));
  if (job.duration && (is_timed() || !input_.stills->is_lone())) {
    throw UsageError(
        fmt::format("{}: --duration is for a single still. To shorten a clip, use --frames.", name()));
  }
  for (const PassUse& use : uses_) {
    if (!job.passes.contains(use.name)) continue;
    Footage footage = job.passes.at(use.name);
    if (footage.files.empty()) footage.files = job.input.files;
    passes_[use.name] =
        open(footage, {.as_data = use.is_data, .layer = footage.layer, .pass = use.name, .own_passes = false},
             {.as_data = use.is_data, .threads = threads}, rate, INT64_MAX);
  }
}

ClipSource::~ClipSource() = default;

void ClipSource::skip_to(std::int64_t index) {
  input_.reader->skip_to(index);
  for (auto& [pass, feed] : passes_) feed.reader->skip_to(index);
}

std::optional<Shot> ClipSource::next() {
  std::optional<ClipFrame> frame = input_.reader->next();
  if (!frame) return std::nullopt;
  Shot shot{*std::move(frame)};
  for (auto& [pass, feed] : passes_) {
    std::optional<ClipFrame> matching = feed.reader->next();
    if (!matching) {
      throw MediaError(fmt::format(
          "{}: the {} pass runs short: it has no frame {}, which {} has. Export a frame of the pass for each "
          "frame of the picture, or shorten the render with --frames.",
          feed.name, pass, shot.frame.index, name()));
    }
    shot.passes[pass] = std::move(matching->picture);
  }
  for (const PassUse& use : uses_) {
    if (is_timed() || !input_.stills->layers().contains(use.name)) continue;
    shot.passes.try_emplace(use.name, input_.stills->layers().at(use.name));
  }
  return shot;
}

}  // namespace halation
