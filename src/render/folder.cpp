#include "render/folder.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

namespace halation {
namespace {

namespace fs = std::filesystem;

void list_below(const fs::path& folder, const fs::path& prefix, std::set<std::optional<FileId>>& closed,
                FolderListing& listing) {
  const std::optional<FileId> id = FileId::of(folder);
  closed.insert(id);
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error)) {
    const fs::path name = entry->path().filename();
    std::error_code broken;
    if (entry->is_directory(broken)) {
      if (is_hidden(name) || closed.contains(FileId::of(*entry))) continue;
      list_below(*entry, prefix / name, closed, listing);
    } else if (entry->is_regular_file(broken) || broken) {
      listing.files.push_back(prefix / name);
    }
  }
  if (error) {
    listing.failures.push_back(fmt::format("{}: cannot be listed ({}). Check the folder's permissions.",
                                           folder.string(), error.message()));
  }
  closed.erase(id);
}

}  // namespace

bool is_folder(const fs::path& path) {
  std::error_code missing;
  return path != "-" && fs::is_directory(path, missing);
}

bool is_hidden(const fs::path& path) { return path.filename().native().starts_with('.'); }

std::optional<FileId> FileId::of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

FolderListing list_folder(const fs::path& folder, const std::vector<fs::path>& excluded) {
  std::set<std::optional<FileId>> closed;
  for (const fs::path& path : excluded) closed.insert(FileId::of(path));
  FolderListing listing;
  list_below(folder, {}, closed, listing);
  std::ranges::sort(listing.files);
  return listing;
}

}  // namespace halation
