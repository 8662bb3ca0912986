#pragma once

#include <map>
#include <string>
#include <vector>

#include "media/still/still.h"

namespace halation {

/// The names in one part of an EXR file.
struct ExrPart {
  std::string name;
  std::string view;                ///< In a multi-part stereo file, this part's eye.
  std::vector<std::string> views;  ///< In a single-part one, the eyes that channel names may include.
  std::vector<std::string> channels;
};

/// Channels that make one picture.
struct ExrLayer {
  int part = 0;
  std::string name;
  std::string view;
  /// The pass that the name stands for, "color" for the picture itself, or empty.
  std::string role;
  std::vector<std::string> channels;  ///< One to three, by their names in the file.
  std::string alpha;
  bool luminance_chroma = false;
};

struct ExrSelection {
  ExrLayer picture;
  std::map<std::string, ExrLayer> passes;
};

/// The layers that `options` ask for. Throws UsageError, with a list of the layers, for one that is not
/// there.
ExrSelection select_exr_layers(const std::vector<ExrPart>& parts, const ReadOptions& options);

}  // namespace halation
