#pragma once

#include <filesystem>

#include "media/still/still.h"
#include "preset/look.h"
#include "render/inputs.h"
#include "render/passes.h"

namespace halation {

/// Reads stills together with the passes that a look needs, ready for a Renderer:
///
///     const Still still = StillLoader(look, request).load(path);
///     renderer.render(still.frame, pixel_format, still.passes, moment);
///
/// A clip stands for its first frame. Safe to share between threads.
class StillLoader {
 public:
  /// Reads the passes that all inputs share. Throws UsageError for a pass that `look` does not read, and
  /// MediaError for a source that is unreadable.
  StillLoader(const Look& look, PassRequest request);
  /// Passes that are not among `uses` are ignored.
  StillLoader(std::vector<PassUse> uses, PassPairing pairing);

  const PassPairing& pairing() const { return pairing_; }

  /// The picture, with just the passes that the look reads: those asked for, and otherwise its own EXR
  /// layers.
  Still load(const Input& input) const;
  /// `name` is as for PassPairing::find(); by default, the file's name.
  Still load(const std::filesystem::path& path, const std::filesystem::path& name = {}) const;

 private:
  ReadOptions options_for(const PassUse& use) const;

  std::vector<PassUse> uses_;
  PassPairing pairing_;
  Passes shared_;
};

/// For LookRequest::read_picture.
inline Frame read_picture(const std::filesystem::path& path) { return read_still(path).frame; }

/// A still, or a clip's first frame.
Still read_first_frame(const Input& input, const ReadOptions& options = {});

}  // namespace halation
