#include "render/output_guard.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "halation/error.h"
#include "render/folder.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

class ProtectedFiles {
 public:
  explicit ProtectedFiles(const std::vector<fs::path>& files) {
    for (const fs::path& file : files) {
      std::error_code missing;
      if (fs::is_regular_file(file, missing)) names_.emplace(FileId::of(file), file);
    }
  }

  void require_apart(const fs::path& output) const {
    const auto input = names_.find(FileId::of(output == "-" ? "/dev/stdout" : output));
    if (input == names_.end()) return;
    throw UsageError(fmt::format(
        "{}: this output is {}, and an input is never replaced. Choose another output.", output.string(),
        input->second == output ? "also an input" : "the input " + input->second.string()));
  }

 private:
  std::map<std::optional<FileId>, fs::path> names_;
};

/// One spelling for all the paths that lead to a place, whether or not a file is there yet.
fs::path resolved(const fs::path& path) {
  std::error_code unreachable;
  const fs::path place = fs::weakly_canonical(fs::absolute(follow_links(path)), unreachable);
  return unreachable ? path : place;
}

/// What all the frames of one clip have in common: `out/walk.png` for `out/walk_000007.png`. Empty for a name
/// that is no numbered frame's.
fs::path frame_family(const fs::path& frame) {
  const std::string stem = frame.stem();
  const std::size_t mark = stem.rfind('_');
  if (mark == std::string::npos) return {};
  const fs::path family = frame.parent_path() / (stem.substr(0, mark) + frame.extension().string());
  const std::optional<std::int64_t> number = parse_integer(stem.substr(mark + 1));
  return number && numbered_frame(family, *number) == frame ? family : fs::path();
}

[[noreturn]] void refuse_shared(const Job& first, const Job& second) {
  throw UsageError(fmt::format("{} and {} would both be written to {}. Rename one, or render them apart.",
                               first.inputs.front().path.string(), second.inputs.front().path.string(),
                               second.output.string()));
}

}  // namespace

void require_not_inputs(const std::vector<fs::path>& outputs, const std::vector<fs::path>& files_read) {
  const ProtectedFiles inputs(files_read);
  for (const fs::path& output : outputs) inputs.require_apart(output);
}

void require_safe_outputs(const std::vector<Job>& jobs, const std::vector<fs::path>& files_read) {
  const ProtectedFiles inputs(files_read);
  std::map<fs::path, const Job*> files;
  std::map<fs::path, const Job*> families;
  std::set<fs::path> frame_folders;
  for (const Job& job : jobs) {
    const bool numbered = job.writes_frames() && job.output != "-";
    const fs::path place = numbered ? resolved(fs::absolute(job.output).parent_path()) / job.output.filename()
                                    : resolved(job.output);
    const auto [claim, is_new] = (numbered ? families : files).emplace(place, &job);
    if (!is_new) refuse_shared(*claim->second, job);
    if (numbered) {
      frame_folders.insert(place.parent_path());
    } else {
      inputs.require_apart(job.output);
    }
  }

  for (const auto& [place, job] : files) {
    const auto clip = families.find(frame_family(place));
    if (clip != families.end()) refuse_shared(*clip->second, *job);
  }
  for (const fs::path& folder : frame_folders) {
    std::error_code missing;
    for (const fs::path& file : fs::directory_iterator(folder, missing)) {
      if (families.contains(frame_family(file))) inputs.require_apart(file);
    }
  }
}

}  // namespace halation
