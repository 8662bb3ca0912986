#include "compare/golden.h"

#include <fmt/core.h>

#include <fstream>

#include "compare/case_frames.h"
#include "compare/hash_file.h"
#include "halation/error.h"
#include "media/still/still.h"
#include "render/folder.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

FrameRange range_of(const Case& item) { return item.recipe->frames.value_or(FrameRange()); }

/// Numbered from zero, so that the folder alone says how many frames there are.
fs::path frame_file(const fs::path& folder, std::int64_t index) {
  return folder / fmt::format("{:06}.png", index);
}

FrameSource open_frame_folder(const fs::path& folder) {
  return {[folder, index = std::int64_t{0}]() mutable -> std::optional<Frame> {
            if (!fs::exists(frame_file(folder, index))) return std::nullopt;
            return read_still(frame_file(folder, index++)).frame;
          },
          true};
}

Result verify(const Case& item) {
  const Criteria& criteria = item.recipe->criteria;
  const FrameRange range = range_of(item);
  if (item.input_name.empty() || !fs::exists(item.golden)) {
    return unmatched(Status::added, frames_of(item), "its golden is missing. Store it with --update.");
  }
  switch (item.kind) {
    case GoldenKind::copy:
      return compare_files(item.input, item.golden, criteria, range);
    case GoldenKind::picture:
      return compare_frames(frames_of(item), open_media(item.golden), criteria);
    case GoldenKind::frames:
      return compare_frames(frames_of(item), open_frame_folder(item.golden), criteria, range.first);
    default:
      return compare_with_hash_file(frames_of(item), item.golden, range.first);
  }
}

void copy_whole(const fs::path& from, const fs::path& to) {
  std::ifstream input(from, std::ios::binary);
  OutputFile output(to);
  for (std::string block(1 << 20, '\0'); input.read(block.data(), std::ssize(block)).gcount() > 0;) {
    output.write({block.data(), std::size_t(input.gcount())});
  }
  if (!input.eof()) throw MediaError(from.string() + ": cannot be read. Check the file and its permissions.");
  output.commit();
}

bool file_shows(const fs::path& file, const Frame& frame) {
  try {
    const Frame stored = read_still(file).frame;
    return stored.size == frame.size && measure(frame, stored).differing == 0;
  } catch (const MediaError&) {
    return false;
  }
}

void store_frames(const Case& item) {
  const FrameSource frames = frames_of(item);
  std::int64_t index = 0;
  for (; const std::optional<Frame> frame = frames.next(); ++index) {
    const fs::path file = frame_file(item.golden, index);
    if (!file_shows(file, *frame)) write_still(file, *frame, StillFormat::png);
  }
  while (fs::remove(frame_file(item.golden, index))) ++index;
}

Result update(const Case& item) {
  Result result;
  try {
    result = verify(item);
  } catch (const MediaError& error) {
    result = {.status = Status::error, .reason = error.what()};
  }
  if (!result.failed()) return result;
  // An error may be the golden's, which is then replaced, or the input's or the mask's, which must be
  // reported.
  if (result.status == Status::error || (result.status == Status::added && item.is_moving())) {
    const FrameSource frames = frames_of(item);
    result.evidence.actual = frames.next();
    while (frames.next()) {
    }
  }
  if (result.evidence.actual && item.kind != GoldenKind::hashes) {
    item.recipe->criteria.ignored.counted(result.evidence.actual->size);
  }

  if (item.kind == GoldenKind::copy) {
    copy_whole(item.input, item.golden);
  } else if (item.kind == GoldenKind::picture) {
    write_still(item.golden, result.evidence.actual.value(), StillFormat::png);
  } else if (item.kind == GoldenKind::frames) {
    store_frames(item);
  } else {
    write_hash_file(item.golden, frames_of(item), range_of(item).first);
  }
  if (result.status == Status::added) result.reason = "new";
  if (result.status == Status::error) result.reason = "its golden was unreadable";
  result.status = Status::updated;
  return result;
}

Result report_orphan(const Case& item) {
  const std::string reason = "its input is gone. Restore it, or delete " + item.golden.string();
  if (fs::is_directory(item.golden) || !is_media(item.golden))
    return {.status = Status::missing, .reason = reason};
  return unmatched(Status::missing, open_media(item.golden), reason);
}

}  // namespace

Run plan_goldens(const Suite& suite, const Cases& cases, const GoldenOptions& options) {
  Run run{.title = suite.file, .stale = cases.stale, .other_inputs = {suite.file}};
  std::vector<fs::path>& inputs = run.other_inputs;
  for (const Recipe& recipe : suite.recipes) {
    inputs.push_back(recipe.criteria.ignored.mask);
    for (const auto& [pass, source] : recipe.passes.sources) inputs.push_back(source);
  }
  for (const Case& item : cases.all) {
    inputs.insert(inputs.end(), {item.input, item.golden});
    inputs.insert(inputs.end(), item.look.files().begin(), item.look.files().end());
    if (item.is_orphan && options.update) run.stale.push_back(item.golden);
  }

  std::size_t index = 0;
  for (const Case& item : select_cases(cases.all, options.patterns)) {
    if (!options.shard.takes(index++) || (item.is_orphan && options.update)) continue;
    const auto action = item.is_orphan ? report_orphan : options.update ? update : verify;
    run.checks.push_back({item.name, item.input, item.golden, [item, action] { return action(item); }});
  }
  return run;
}

}  // namespace halation
