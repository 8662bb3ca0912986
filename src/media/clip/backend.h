#pragma once

#include <functional>

#include "media/clip/container.h"
#include "media/clip/writer.h"

namespace halation {

/// An open output, as the FFmpeg module sees it. Naming and clean-up stay with OutputFile, in the program.
struct ClipSink {
  std::string name;
  const Container& container;
  int fd = -1;
  bool seekable = false;
  /// Throws the MediaError for an errno value.
  std::function<void(int error)> fail;
  std::function<void()> commit;
};

/// All that calls FFmpeg. Its libraries take longer to load than a still takes to render, so this lives in a
/// module that is loaded on first use.
struct ClipBackend {
  std::unique_ptr<ClipReader> (*open_reader)(const std::filesystem::path&, const ClipReadOptions&);
  std::shared_ptr<Tracks> (*open_soundtrack)(const std::filesystem::path&);
  std::unique_ptr<ClipWriter> (*open_writer)(const ClipSink&, const ClipWriteOptions&);
  std::vector<std::string> (*join)(const std::vector<std::filesystem::path>&, const ClipSink&);
};

}  // namespace halation
