#include "media/clip/backend.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "base/text.h"
#include "halation/error.h"

namespace halation {
namespace {

const ClipBackend& load_backend() {
  // Found through the program's run path, and never unloaded.
  void* module = dlopen(HALATION_FFMPEG_MODULE, RTLD_LAZY | RTLD_LOCAL);
  const void* table = module != nullptr ? dlsym(module, "halation_clip_backend") : nullptr;
  if (table == nullptr) {
    throw MediaError(fmt::format(
        "clips cannot be read or written: {}. Install FFmpeg's libraries, and keep {} beside the program or "
        "where it was installed.",
        dlerror(), HALATION_FFMPEG_MODULE));
  }
  return *static_cast<const ClipBackend*>(table);
}

const ClipBackend& backend() {
  static const ClipBackend& loaded = load_backend();
  return loaded;
}

ClipSink open_sink(const std::filesystem::path& path, std::string extension, IfExists if_exists) {
  const std::string name = path == "-" ? "standard output" : path.string();
  if (extension.empty()) extension = path == "-" ? "y4m" : path.extension().string();
  const Container* container = find_container(extension);
  if (container == nullptr) {
    throw UsageError(fmt::format("{}: a clip cannot be written as '{}'. Use one of {}.", name, extension,
                                 join(writable_clip_extensions())));
  }
  const auto file = std::make_shared<OutputFile>(path, if_exists);
  if (!file->seekable() && !container->streams) {
    throw UsageError(
        fmt::format("{}: {} cannot be written to a pipe. Use nut, y4m or mkv.", name, container->extension));
  }
  return {name,
          *container,
          file->fd(),
          file->seekable(),
          [file](int error) { file->fail(error); },
          [file] { file->commit(); }};
}

}  // namespace

std::unique_ptr<ClipReader> ClipReader::open(const std::filesystem::path& path,
                                             const ClipReadOptions& options) {
  return backend().open_reader(path, options);
}

std::shared_ptr<Tracks> open_soundtrack(const std::filesystem::path& path) {
  return backend().open_soundtrack(path);
}

std::unique_ptr<ClipWriter> ClipWriter::open(const std::filesystem::path& path,
                                             const ClipWriteOptions& options) {
  return backend().open_writer(open_sink(path, options.extension, options.if_exists), options);
}

std::vector<std::string> join_clip_parts(const std::vector<std::filesystem::path>& parts,
                                         const std::filesystem::path& output, const std::string& extension,
                                         IfExists if_exists) {
  return backend().join(parts, open_sink(output, extension, if_exists));
}

}  // namespace halation
