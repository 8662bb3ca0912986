#include "render/inputs.h"

#include <set>

#include "halation/error.h"
#include "render/folder.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t signature_bytes = 1024;

Input identified(const fs::path& path) {
  Input input{.path = path, .name = path == "-" ? "stdin" : path.filename()};
  std::error_code missing;
  if (path == "-" || fs::is_other(path, missing)) {
    input.pipe = std::make_shared<InputFile>(path);
    input.identity = identify_bytes(input.pipe->first(signature_bytes));
    // Only the whole of a picture tells whether it is animated.
    if (input.identity.format) input.identity = identify_bytes(input.pipe->whole());
  } else {
    input.identity = identify(path);
  }
  // A hidden file that is no picture is one of macOS's `._` companions, whatever its name says.
  if (input.identity.kind == MediaKind::unknown && has_media_extension(path) && !is_hidden(path)) {
    input.identity.format = still_format_of_extension(path.extension().string());
    input.identity.kind = input.identity.format ? MediaKind::still : MediaKind::clip;
  }
  return input;
}

void add_file(const fs::path& path, const fs::path& name_in_folder, Inputs& inputs) {
  const bool found = !name_in_folder.empty();
  Input input;
  try {
    input = identified(path);
  } catch (const MediaError& error) {
    if (!found || has_media_extension(path)) input = {.path = path, .failure = error.what()};
  }
  if (input.identity.kind == MediaKind::unknown && input.failure.empty()) {
    inputs.not_media.push_back(path);
    return;
  }
  input.found_in_folder = found;
  if (found) input.name = name_in_folder;
  inputs.media.push_back(std::move(input));
}

/// With `--pass depth={stem}_z.png`, the inputs may well include the passes.
void remove_passes(const PassPairing& pairing, Inputs& inputs) {
  std::set<std::optional<FileId>> passes;
  for (const Input& input : inputs.media) {
    for (const fs::path& file : own_pass_files(input, pairing)) {
      const std::optional<FileId> id = FileId::of(file);
      if (id && id != FileId::of(input.path)) passes.insert(id);
    }
  }
  if (passes.empty()) return;
  inputs.passes = std::erase_if(inputs.media,
                                [&](const Input& input) { return passes.contains(FileId::of(input.path)); });
}

}  // namespace

Input open_input(const fs::path& path) {
  Input input = identified(path);
  if (input.identity.kind == MediaKind::unknown) input.identity.kind = MediaKind::clip;
  return input;
}

std::vector<fs::path> own_pass_files(const Input& input, const PassPairing& pairing) {
  std::vector<fs::path> files;
  for (const auto& [pass, source] : pairing.request().sources) {
    if (pairing.is_shared(pass)) continue;
    for (fs::path& file : pairing.candidates(pass, input.name)) files.push_back(std::move(file));
  }
  return files;
}

Inputs gather_inputs(const std::vector<fs::path>& paths, const fs::path& output, const PassPairing& pairing) {
  std::vector<fs::path> excluded{output};
  for (const auto& [pass, source] : pairing.request().sources) excluded.push_back(source);

  Inputs inputs;
  for (const fs::path& path : paths) {
    if (is_folder(path)) {
      FolderListing listing = list_folder(path, excluded);
      for (const fs::path& name : listing.files) add_file(path / name, name, inputs);
      for (std::string& failure : listing.failures) inputs.media.push_back({.failure = std::move(failure)});
    } else if (paths.size() == 1) {
      inputs.media.push_back(open_input(path));
    } else {
      add_file(path, {}, inputs);
    }
  }
  remove_passes(pairing, inputs);
  return inputs;
}

}  // namespace halation
