#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "preset/look.h"

namespace halation {

/// What the user asked for with --pass and --layer, by the pass's name.
struct PassRequest {
  /// Each a still, a clip, a folder matched by name, or a path with `{stem}`.
  std::map<std::string, std::filesystem::path> sources;
  /// The EXR layer to read: of the pass's source, or of the input itself if the pass has none. The name
  /// `source` chooses the layer of the picture.
  std::map<std::string, std::string> layers;

  /// Empty if none was chosen.
  std::string layer(const std::string& pass) const { return layers.contains(pass) ? layers.at(pass) : ""; }
};

/// Throws UsageError, with the nearest name, for a pass that is not among a look's `uses`.
void require_passes_are_read(const std::vector<PassUse>& uses, const PassRequest& request);

/// Finds the passes that belong to each input of a job. Safe to share between threads.
class PassPairing {
 public:
  /// Lists each folder once. Throws MediaError for a source that does not exist.
  explicit PassPairing(PassRequest request);

  const PassRequest& request() const { return request_; }
  /// Whether every input has the same file for this pass.
  bool is_shared(const std::string& pass) const;
  /// The files that could be one pass of an input. `name` is the input's path below the folder that it was
  /// found in, or else its file name.
  std::vector<std::filesystem::path> candidates(const std::string& pass,
                                                const std::filesystem::path& name) const;
  /// The one candidate. Throws MediaError if a folder has none, or several.
  std::filesystem::path find(const std::string& pass, const std::filesystem::path& name) const;
  /// The request with every source resolved by find().
  PassRequest pair(const std::filesystem::path& name) const;

 private:
  /// A folder's media files, by their path within it less the extension.
  using Listing = std::multimap<std::filesystem::path, std::filesystem::path>;

  PassRequest request_;
  std::map<std::string, Listing> folders_;
};

}  // namespace halation
