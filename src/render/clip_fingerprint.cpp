#include "render/clip_fingerprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "preset/library.h"
#include "render/folder.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

/// FNV-1a, which is the same on every machine.
class Digest {
 public:
  std::uint64_t value() const { return value_; }

  template <class... Values>
  void add(const Values&... values) {
    (add_bytes(fmt::format("{}\n", values)), ...);
  }

  void add_file(const fs::path& path, std::streamsize bytes_at_each_end) {
    if (!fs::is_regular_file(path)) return;
    const auto size = static_cast<std::streamsize>(fs::file_size(path));
    add(size);
    std::string bytes(std::min(size, bytes_at_each_end), '\0');
    std::ifstream file(path, std::ios::binary);
    for (const std::streamsize start : {std::streamsize{0}, size - std::ssize(bytes)}) {
      file.seekg(start).read(bytes.data(), std::ssize(bytes));
      add_bytes(bytes);
    }
  }

  void add_footage(const Footage& footage) {
    add(footage.layer);
    for (const fs::path& path : footage.files) {
      if (!fs::is_directory(path)) {
        add_file(path, footage.files.size() == 1 ? 1 << 20 : 256);
        continue;
      }
      for (const fs::path& file : list_folder(path).files) {
        if (!file.has_parent_path() && !is_hidden(file) && has_media_extension(file))
          add_file(path / file, 256);
      }
    }
  }

 private:
  void add_bytes(std::string_view bytes) {
    for (const char byte : bytes) value_ = (value_ ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  }

  std::uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace

std::uint64_t fingerprint(const ClipJob& job, const Look& look) {
  Digest digest;
  digest.add_footage(job.input);
  for (const auto& [pass, footage] : job.passes) {
    digest.add(pass);
    digest.add_footage(footage);
  }
  digest.add_footage({{job.audio}});
  const Rational fps = job.fps.value_or(Rational{0, 1});
  digest.add(job.duration.value_or(0), fps.num, fps.den, job.frames.first, job.frames.end.value_or(0),
             job.time);

  if (!job.look.preset.empty()) digest.add(find_preset(job.look.preset, job.look.folder, "-p").text);
  digest.add(job.look.node);
  for (const std::string& filter : job.look.filters) digest.add(filter);
  for (const std::string& setting : job.look.settings) digest.add(setting);
  for (const fs::path& file : look.files()) digest.add_file(file, 1 << 26);

  const RenderOptions& render = job.render;
  digest.add(render.seed, render.pixel_scale.value_or(0), render.size.width, render.size.height,
             render.split.value_or(-1), render.depth);
  digest.add(job.encoder.codec, job.encoder.crf.value_or(-1), job.encoder.pixel_format);
  for (const auto& [key, value] : job.encoder.options) digest.add(key, value);
  return digest.value();
}

}  // namespace halation
