#include "media/clip/container.h"

#include <array>

#include "base/text.h"

namespace halation {
namespace {

constexpr std::array<Container, 9> containers{{
    {"mp4", "mp4", "libx264", "aac", "mov_text"},
    {"m4v", "mp4", "libx264", "aac", "mov_text"},
    {"mov", "mov", "prores", "pcm_s24le", "mov_text"},
    {"mkv", "matroska", "libx264", "flac", "subrip"},
    {"webm", "webm", "libvpx-vp9", "libopus", "webvtt"},
    {"gif", "gif", "gif", nullptr, nullptr, /*constant_rate=*/false, /*untagged=*/true,
     /*pixel_aspect=*/false, /*streams=*/true, /*joins=*/false},
    {"avi", "avi", "mjpeg", "pcm_s16le", nullptr, /*constant_rate=*/true, /*untagged=*/true,
     /*pixel_aspect=*/true, /*streams=*/false, /*joins=*/false},
    {"y4m", "yuv4mpegpipe", "wrapped_avframe", nullptr, nullptr, /*constant_rate=*/true, /*untagged=*/true,
     /*pixel_aspect=*/true, /*streams=*/true, /*joins=*/false},
    {"nut", "nut", "rawvideo", "pcm_f32le", nullptr, /*constant_rate=*/false, /*untagged=*/true},
}};

}  // namespace

const Container* find_container(std::string_view extension) {
  const std::string wanted = lowercase(extension.substr(extension.starts_with('.') ? 1 : 0));
  for (const Container& container : containers) {
    if (wanted == container.extension) return &container;
  }
  return nullptr;
}

std::vector<std::string> writable_clip_extensions() {
  std::vector<std::string> extensions;
  extensions.reserve(containers.size());
  for (const Container& container : containers) extensions.emplace_back(container.extension);
  return extensions;
}

}  // namespace halation
