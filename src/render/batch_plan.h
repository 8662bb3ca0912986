#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "render/clip_job.h"
#include "render/inputs.h"
#include "render/passes.h"

namespace halation {

/// Everything that `render` was asked to do.
struct BatchRequest {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
  /// The format inside an output folder or on standard output, without a dot. Empty keeps each input's.
  std::string extension;
  /// The inputs are the frames of one clip.
  bool sequence = false;
  bool overwrite = false;
  bool skip_existing = false;
  /// Outputs that may be replaced without `overwrite`, because an earlier round of --watch wrote them.
  std::set<std::filesystem::path> own_outputs;
  /// Divides a lone clip's frames, and otherwise the files.
  std::optional<Shard> shard;
  PassRequest passes;
  /// The settings that all jobs share. Stills go by `look`, `render`, `time` and `write.quality`.
  ClipJob settings;
};

/// One output and what it is made from.
struct Job {
  /// One, or the frames of a sequence.
  std::vector<Input> inputs;
  std::filesystem::path output;
  /// Decides the format; without a dot.
  std::string extension;
  /// Set when the output is a still or, for a clip, numbered stills.
  std::optional<StillFormat> format;
  bool is_clip = false;
  IfExists if_exists = IfExists::refuse;

  bool writes_frames() const { return is_clip && format; }
};

struct BatchPlan {
  std::vector<Job> jobs;
  /// The part of a lone clip to render.
  std::optional<Shard> clip_shard;
  /// A message for each input that could not be opened.
  std::vector<std::string> failures;
  std::size_t not_media = 0;
  std::size_t passes = 0;
  std::size_t existing = 0;
};

/// Decides what is written where, and writes nothing. Throws UsageError if two inputs would share an output
/// or an output is an input, and MediaError if there is no input or an output may not be replaced.
BatchPlan plan_batch(const BatchRequest& request, const Look& look, const PassPairing& pairing);

}  // namespace halation
