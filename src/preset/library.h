#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace halation {

struct PresetSource {
  std::string origin;          ///< How messages name it.
  std::filesystem::path file;  ///< Empty for a built-in preset, and for one from a pipe.
  std::string text;
};

/// A name ending in .json or holding a slash is a file, relative to `folder`. Any other is a built-in preset,
/// or else NAME.json in the nearest .halation/presets at or above `folder`, or else in the user's
/// configuration folder. Throws UsageError, starting with `place`.
PresetSource find_preset(const std::string& name, const std::filesystem::path& folder,
                         const std::string& place);

std::vector<std::string> built_in_preset_names();

}  // namespace halation
