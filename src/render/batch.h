#pragma once

#include <functional>

#include "render/batch_plan.h"

namespace halation {

/// Hears how a batch goes. Calls come from any thread, one at a time.
struct BatchListener {
  /// `label` names a clip, whose frames are counted; it is empty when stills are. `total` is 0 if unknown.
  std::function<void(const std::string& label, std::int64_t done, std::int64_t total)> progress;
  /// A file that failed, or a note. No note is given twice.
  std::function<void(const std::string& message)> say;
};

struct BatchReport {
  std::vector<std::filesystem::path> written;
  std::size_t failed = 0;
  /// The failures that were a UsageError, such as a missing pass.
  std::size_t mistaken = 0;
  std::int64_t frames = 0;
  /// With RenderOptions::profile: decoding, the Renderer's stages, encoding.
  std::vector<StageTime> profile;
};

/// Renders the stills side by side, one for each thread at most, and then the clips in turn. A job that fails
/// is reported and the rest go on.
BatchReport run_batch(const BatchRequest& request, const BatchPlan& plan, const Look& look,
                      const PassPairing& pairing, const BatchListener& listener);

}  // namespace halation
