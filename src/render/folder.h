#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace halation {

/// What two names of one file share, whether they are symbolic or hard links.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  /// Nothing if there is no such file.
  static std::optional<FileId> of(const std::filesystem::path& path);
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the generated comparison with 0 for a pointer.
  auto operator<=>(const FileId&) const = default;
};

/// False for `-`, which is a pipe.
bool is_folder(const std::filesystem::path& path);
bool is_hidden(const std::filesystem::path& path);

struct FolderListing {
  /// Relative to the folder, and sorted. Broken links are among them; pipes and devices are not.
  std::vector<std::filesystem::path> files;
  /// A message for each folder that could not be read.
  std::vector<std::string> failures;
};

/// The files in and below `folder`, leaving out the folders in `excluded` and hidden ones, which hold
/// version control and engines' caches. Links are followed, except back to a folder above.
FolderListing list_folder(const std::filesystem::path& folder,
                          const std::vector<std::filesystem::path>& excluded = {});

}  // namespace halation
