#pragma once

#include <optional>

#include "media/clip/ffmpeg/demuxer.h"

namespace halation::av {

/// Where every frame of a clip is, learnt from its packets without decoding them.
struct FrameIndex {
  struct Keyframe {
    std::int64_t pts = 0;
    std::int64_t packet = 0;  ///< How many of the stream's packets come before it.
  };

  std::vector<std::int64_t> pts;  ///< In the order shown.
  std::int64_t last_duration = 0;
  std::vector<Keyframe> keyframes;
};

/// Reads `demuxer` to its end. Empty unless each packet is known to give one frame with its own timestamp;
/// the frames of any other clip can only be counted by decoding them.
std::optional<FrameIndex> index_frames(Demuxer& demuxer);

}  // namespace halation::av
