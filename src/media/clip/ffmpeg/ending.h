#pragma once

#include "media/clip/ffmpeg/av.h"

namespace halation::av {

/// Whether a file that has been read to its end is as long as it promised to be. Most demuxers take a cut for
/// the end and say nothing. `fd` is -1 for a pipe, and `packets_end` is the byte after the furthest packet.
bool ends_properly(const AVFormatContext& file, int fd, std::int64_t size, std::int64_t packets_end);

}  // namespace halation::av
