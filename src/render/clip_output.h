#pragma once

#include "render/clip_job.h"

namespace halation {

/// Where a job's rendered frames go: into a container, or into numbered files.
class ClipOutput {
 public:
  /// Numbered files use only `clip` and `threads` of the options.
  static std::unique_ptr<ClipOutput> open(const ClipJob& job, const ClipWriteOptions& options);
  virtual ~ClipOutput() = default;

  // These three may run beside write().
  virtual const PixelFormat& format() const = 0;
  /// Whether the frame with this number is still to be made.
  virtual bool wants(std::int64_t /*number*/) const { return true; }
  virtual Frame new_frame() = 0;

  virtual void write(const ClipFrame& frame) = 0;
  /// Returns notes for the user.
  virtual std::vector<std::string> finish() = 0;
};

/// The extension, without a dot, that decides what a job writes.
std::string output_extension(const ClipJob& job);

}  // namespace halation
