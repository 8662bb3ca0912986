#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "media/still/identify.h"
#include "media/still/input_file.h"
#include "render/passes.h"

namespace halation {

/// A file or pipe to render.
struct Input {
  std::filesystem::path path;
  /// Its path below the folder that it was found in, or else its file name.
  std::filesystem::path name;
  bool found_in_folder = false;
  /// A file that only its name marks as media counts as what the name says, so its reader reports the damage.
  Identity identity;
  /// Set for a pipe, which cannot be opened twice. It holds what was read to identify it.
  std::shared_ptr<InputFile> pipe;
  /// Why it could not be opened; empty if it could.
  std::string failure;

  bool is_clip() const { return identity.kind == MediaKind::clip; }
};

struct Inputs {
  std::vector<Input> media;
  std::vector<std::filesystem::path> not_media;
  /// Files left out because they are the passes of other inputs.
  std::size_t passes = 0;
};

/// Throws MediaError if `path` cannot be read. What is not recognised is taken for a clip, since FFmpeg reads
/// more than identify() knows.
Input open_input(const std::filesystem::path& path);

/// Expands the folders among `paths`, apart from the output's and the passes' folders within them.
Inputs gather_inputs(const std::vector<std::filesystem::path>& paths, const std::filesystem::path& output,
                     const PassPairing& pairing);

/// The files of the passes that only this input has, as far as they can be found.
std::vector<std::filesystem::path> own_pass_files(const Input& input, const PassPairing& pairing);

}  // namespace halation
