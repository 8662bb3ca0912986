#pragma once

#include "media/clip/ffmpeg/pixels.h"

namespace halation::av {

/// Makes upright Frames of a stream's decoded pictures, without a copy unless one must be turned or repacked.
class Importer {
 public:
  Importer(const AVStream& stream, bool as_data);

  /// Whether width and height change places.
  bool transposes() const { return transpose_; }
  Frame import(FramePtr picture);

 private:
  Frame turned(const Frame& frame);

  bool as_data_;
  // Shown (x, y) is stored (y, x) if transposed, and the stored axes then run backwards if mirrored.
  bool transpose_ = false;
  bool mirror_x_ = false;
  bool mirror_y_ = false;
  ColorTags container_tags_;
  Repacker repacker_;
  std::optional<PicturePool> turned_pool_;
};

}  // namespace halation::av
