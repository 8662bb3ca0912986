#include "compare/pairs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "halation/error.h"
#include "render/folder.h"

namespace halation {

namespace fs = std::filesystem;

Run pair_files(const fs::path& actual, const fs::path& expected, const Criteria& criteria) {
  const auto compare = [=] { return compare_files(actual, expected, criteria); };
  return {.title = fmt::format("{} against {}", actual.string(), expected.string()),
          .checks = {{actual.filename(), actual, expected, compare}},
          .other_inputs = {criteria.ignored.mask}};
}

Run pair_folders(const fs::path& actual, const fs::path& expected, const Criteria& criteria,
                 const fs::path& excluded) {
  // Either folder may lie within the other.
  const std::vector<fs::path> made = list_media(actual, {excluded, expected});
  const std::vector<fs::path> wanted = list_media(expected, {excluded, actual});
  std::set<fs::path> names(made.begin(), made.end());
  names.insert(wanted.begin(), wanted.end());
  if (names.empty()) {
    throw UsageError(
        fmt::format("neither {} nor {} holds a still or a clip, so nothing was compared. Check the paths.",
                    actual.string(), expected.string()));
  }

  Run run = pair_files(actual, expected, criteria);
  run.checks.clear();
  for (const fs::path& name : names) {
    Check check = pair_files(actual / name, expected / name, criteria).checks.front();
    check.name = name;
    if (!std::ranges::binary_search(made, name)) {
      check.run = [=] {
        return unmatched(Status::missing, open_media(expected / name), "only in " + expected.string());
      };
    } else if (!std::ranges::binary_search(wanted, name)) {
      check.run = [=] {
        return unmatched(Status::added, open_media(actual / name), "only in " + actual.string());
      };
    }
    run.checks.push_back(std::move(check));
  }
  return run;
}

std::vector<fs::path> list_media(const fs::path& folder, const std::vector<fs::path>& excluded) {
  FolderListing listing = list_folder(folder, excluded);
  if (!listing.failures.empty()) throw MediaError(listing.failures.front());
  std::erase_if(listing.files,
                [&](const fs::path& name) { return is_hidden(name) || !is_media(folder / name); });
  return listing.files;
}

}  // namespace halation
