#pragma once

#include <filesystem>

#include "media/still/still.h"
#include "preset/look.h"
#include "render/passes.h"

namespace halation {

/// Reads stills together with the passes that a look needs, ready for a Renderer:
///
///     const Still still = StillLoader(look, request).load(path);
///     renderer.render(still.frame, still_pixel_format(format, still.frame.format), still.passes, moment);
///
/// Safe to share between threads.
class StillLoader {
 public:
  /// Reads the passes that all inputs share. Throws UsageError for a pass that `look` does not read, and
  /// MediaError for a source that is unreadable.
  StillLoader(Look look, PassRequest request);

  const PassPairing& pairing() const { return pairing_; }

  /// The picture, with just the passes that the look reads: those asked for, and otherwise its own EXR
  /// layers. `name` is as for PassPairing::find(); by default, the file's name.
  Still load(const std::filesystem::path& path, const std::filesystem::path& name = {}) const;
  /// The same for a picture that is in memory already, such as one from a pipe.
  Still load_bytes(std::string_view bytes, const std::filesystem::path& path,
                   const std::filesystem::path& name = {}) const;
  /// Only the passes asked for with a source, for a picture that comes from elsewhere.
  Passes load_passes(const std::filesystem::path& name) const;

 private:
  ReadOptions options_for(const PassUse& use) const;

  Look look_;
  PassPairing pairing_;
  Passes shared_;
};

}  // namespace halation
