#pragma once

// Between FFmpeg's pictures and Frames. A "direct" format is one that a Frame can describe as it lies.

#include <optional>

#include "media/clip/ffmpeg/av.h"

struct SwsContext;

namespace halation::av {

/// How a direct format is laid out, with the colour description left at its defaults.
std::optional<PixelFormat> layout_of(AVPixelFormat format);
/// The direct format of a layout; AV_PIX_FMT_NONE if FFmpeg has none.
AVPixelFormat format_of(const PixelFormat& layout);
/// The direct format that holds all that `format` does, in the same colour model.
AVPixelFormat nearest_direct(AVPixelFormat format, bool full_chroma = false);
/// Whether the name itself means full range.
bool is_jpeg_format(AVPixelFormat format);

struct ColorTags {
  AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
  AVColorRange range = AVCOL_RANGE_UNSPECIFIED;
  AVColorPrimaries primaries = AVCOL_PRI_UNSPECIFIED;
  AVColorTransferCharacteristic transfer = AVCOL_TRC_UNSPECIFIED;
  AVChromaLocation siting = AVCHROMA_LOC_UNSPECIFIED;
};

/// What players assume of a picture without tags.
YuvMatrix matrix_by_size(Size size);
/// `layout` with the meaning that the tags give it.
PixelFormat described(PixelFormat layout, const ColorTags& tags, Size size);
/// For an SDR format with BT.709 primaries.
ColorTags tags_of(const PixelFormat& format);

/// A Frame of the same pixels, which it keeps alive.
Frame view_of(FramePtr picture, Size size, const PixelFormat& format);
/// The picture behind a Frame from view_of(); null for any other.
AVFrame* picture_behind(const Frame& frame);

/// Pictures of one format and size whose memory is used again. Safe to share between threads.
class PicturePool {
 public:
  PicturePool(AVPixelFormat format, Size size);

  bool gives(AVPixelFormat format, Size size) const { return format == format_ && size == size_; }
  FramePtr get() const;
  bool gave(const AVFrame& picture) const { return picture.opaque == this; }

 private:
  AVPixelFormat format_;
  Size size_;
  std::array<int, 4> strides_{};
  Owned<AVBufferPool, av_buffer_pool_uninit> pool_;
};

/// Changes the layout of pictures within their colour model, and never their matrix or range.
class Repacker {
 public:
  /// Throws MediaError if swscale cannot do it.
  FramePtr repack(const AVFrame& picture, AVPixelFormat format);

 private:
  AVPixelFormat source_ = AV_PIX_FMT_NONE;
  std::optional<PicturePool> pool_;
  std::shared_ptr<SwsContext> scaler_;
};

}  // namespace halation::av
