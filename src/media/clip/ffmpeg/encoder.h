#pragma once

#include "media/clip/ffmpeg/muxer.h"

namespace halation::av {

struct Encoder {
  CodecPtr context;
  /// What the engine is to render for it, in the layout of nearest_direct(context->pix_fmt).
  PixelFormat format;
};

/// Chooses the encoder, its pixel format and its settings for a container, and opens it. Throws UsageError.
Encoder open_encoder(const Muxer& muxer, const ClipWriteOptions& options);

}  // namespace halation::av
