#include "media/clip/ffmpeg/module.h"

#include "media/clip/ffmpeg/av.h"

/// The one symbol that the program looks up.
extern "C" const halation::ClipBackend halation_clip_backend = [] {
  using namespace halation::av;
  capture_log();
  return halation::ClipBackend{open_reader, open_soundtrack, open_writer, join_parts};
}();
