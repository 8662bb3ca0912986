#include "render/clip_output.h"

#include <algorithm>
#include <deque>
#include <future>

namespace halation {
namespace {

class ContainerOutput final : public ClipOutput {
 public:
  explicit ContainerOutput(std::unique_ptr<ClipWriter> writer) : writer_(std::move(writer)) {}

  const PixelFormat& format() const override { return writer_->format(); }
  Frame new_frame() override { return writer_->new_frame(); }
  void write(const ClipFrame& frame) override { writer_->write(frame.picture, frame.start, frame.duration); }
  std::vector<std::string> finish() override {
    writer_->finish();
    return writer_->notes();
  }

 private:
  std::unique_ptr<ClipWriter> writer_;
};

class NumberedOutput final : public ClipOutput {
 public:
  NumberedOutput(const ClipJob& job, StillFormat still, const ClipWriteOptions& options)
      : job_(job),
        still_(still),
        size_(options.clip.size),
        format_(still_pixel_format(still, options.clip.format)),
        // A pipe takes its pictures one after the other.
        window_(is_pipe() ? 1 : std::clamp(options.threads, 1, most_stills_in_flight)) {}

  const PixelFormat& format() const override { return format_; }
  bool wants(std::int64_t number) const override {
    return !job_.skip_existing_frames || is_pipe() || !std::filesystem::exists(path_of(number));
  }
  Frame new_frame() override { return Frame::allocate(size_, format_); }

  void write(const ClipFrame& frame) override {
    wait_until(window_ - 1);
    writing_.push_back(
        std::async(std::launch::async, write_still, path_of(frame.index), frame.picture, still_, job_.write));
  }

  std::vector<std::string> finish() override {
    wait_until(0);
    return {};
  }

 private:
  bool is_pipe() const { return job_.output == "-"; }
  std::filesystem::path path_of(std::int64_t number) const {
    return is_pipe() ? job_.output : numbered_frame(job_.output, number);
  }
  void wait_until(std::size_t left) {
    for (; writing_.size() > left; writing_.pop_front()) writing_.front().get();
  }

  const ClipJob& job_;
  StillFormat still_;
  Size size_;
  PixelFormat format_;
  std::size_t window_;
  std::deque<std::future<void>> writing_;
};

std::optional<StillFormat> numbered_format(const ClipJob& job) {
  const std::optional<StillFormat> still = still_format_of_extension(output_extension(job));
  return still && is_writable(*still) ? still : std::nullopt;
}

}  // namespace

std::string output_extension(const ClipJob& job) {
  if (!job.extension.empty()) return job.extension;
  return job.output == "-" ? "y4m" : job.output.extension().string().erase(0, 1);
}

bool writes_numbered_frames(const ClipJob& job) { return numbered_format(job).has_value(); }

std::unique_ptr<ClipOutput> ClipOutput::open(const ClipJob& job, const ClipWriteOptions& options) {
  if (const std::optional<StillFormat> still = numbered_format(job)) {
    return std::make_unique<NumberedOutput>(job, *still, options);
  }
  return std::make_unique<ContainerOutput>(ClipWriter::open(job.output, options));
}

}  // namespace halation
