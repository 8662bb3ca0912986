#pragma once

#include "compare/comparison.h"
#include "compare/run.h"

namespace halation {

/// The comparison of two stills or clips.
Run pair_files(const std::filesystem::path& actual, const std::filesystem::path& expected,
               const Criteria& criteria);

/// The comparisons of the media in two folders, matched by their paths within them. Leaves out hidden files
/// and the folder `excluded`. Throws UsageError if there are none, and MediaError if a folder cannot be
/// listed.
Run pair_folders(const std::filesystem::path& actual, const std::filesystem::path& expected,
                 const Criteria& criteria, const std::filesystem::path& excluded);

/// The paths within `folder` of its stills and clips, sorted. Throws MediaError if any of it cannot be
/// listed.
std::vector<std::filesystem::path> list_media(const std::filesystem::path& folder,
                                              const std::vector<std::filesystem::path>& excluded);

}  // namespace halation
