#include "media/clip/ffmpeg/importer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace halation::av {
namespace {

/// Fills `plane` of `to` from pixels that lie `step_x` and `step_y` bytes apart, in tiles that stay in cache.
template <int pixel_bytes>
void gather(const std::uint8_t* origin, std::ptrdiff_t step_x, std::ptrdiff_t step_y, const Frame& to,
            int plane) {
  constexpr int tile = 64;
  const Size size = to.format.plane_size(to.size, plane);
  for (int left = 0; left < size.width; left += tile) {
    const int right = std::min(left + tile, size.width);
    for (int y = 0; y < size.height; ++y) {
      std::uint8_t* row = to.row(y, plane);
      for (int x = left; x < right; ++x) {
        std::memcpy(row + x * pixel_bytes, origin + x * step_x + y * step_y, pixel_bytes);
      }
    }
  }
}

template <class Tag>
Tag either(Tag first, Tag second, Tag unspecified) {
  return first != unspecified ? first : second;
}

}  // namespace

Importer::Importer(const AVStream& stream, bool as_data)
    : as_data_(as_data),
      container_tags_{stream.codecpar->color_space, stream.codecpar->color_range,
                      stream.codecpar->color_primaries, stream.codecpar->color_trc,
                      stream.codecpar->chroma_location} {
  // The matrix takes stored (p, q) to shown (m[0] p + m[3] q, m[1] p + m[4] q).
  if (const std::int32_t* m = display_matrix(stream)) {
    transpose_ = std::llabs(m[1]) > std::llabs(m[0]);
    mirror_x_ = m[transpose_ ? 1 : 0] < 0;
    mirror_y_ = m[transpose_ ? 3 : 4] < 0;
  }
}

Frame Importer::import(FramePtr picture) {
  const Size size{picture->width, picture->height};
  const auto stored = static_cast<AVPixelFormat>(picture->format);
  // Some decoders overwrite the container's tags with their stream's silence.
  ColorTags tags{either(picture->colorspace, container_tags_.matrix, AVCOL_SPC_UNSPECIFIED),
                 either(picture->color_range, container_tags_.range, AVCOL_RANGE_UNSPECIFIED),
                 either(picture->color_primaries, container_tags_.primaries, AVCOL_PRI_UNSPECIFIED),
                 either(picture->color_trc, container_tags_.transfer, AVCOL_TRC_UNSPECIFIED),
                 either(picture->chroma_location, container_tags_.siting, AVCHROMA_LOC_UNSPECIFIED)};
  if (is_jpeg_format(stored)) tags.range = AVCOL_RANGE_JPEG;

  // Halved chroma cannot be turned if it is halved along one axis only, or if an odd edge changes sides.
  const AVPixFmtDescriptor& about = *av_pix_fmt_desc_get(stored);
  const bool needs_full_chroma = (transpose_ && about.log2_chroma_w != about.log2_chroma_h) ||
                                 (mirror_x_ && about.log2_chroma_w != 0 && size.width % 2 != 0) ||
                                 (mirror_y_ && about.log2_chroma_h != 0 && size.height % 2 != 0);
  const AVPixelFormat direct = nearest_direct(stored, needs_full_chroma);
  if (direct != stored) picture = repacker_.repack(*picture, direct);

  PixelFormat format = described(layout_of(direct).value_or(PixelFormat{}), tags, size);
  if (as_data_) {
    format.transfer = Transfer::display;
    format.primaries = Primaries::bt709;
  }
  const Frame frame = view_of(std::move(picture), size, format);
  return transpose_ || mirror_x_ || mirror_y_ ? turned(frame) : frame;
}

Frame Importer::turned(const Frame& frame) {
  const Size size = transpose_ ? Size{frame.size.height, frame.size.width} : frame.size;
  const auto stored = static_cast<AVPixelFormat>(picture_behind(frame)->format);
  if (!turned_pool_ || !turned_pool_->gives(stored, size)) turned_pool_.emplace(stored, size);
  PixelFormat format = frame.format;
  // Chroma that sat at the left now sits at another edge, and the centre is the nearest place with a name.
  if (format.chroma_shift_x != 0 && (transpose_ || mirror_x_)) format.siting = ChromaSiting::center;
  Frame upright = view_of(turned_pool_->get(), size, format);

  constexpr std::array by_pixel_bytes{gather<1>, gather<2>, gather<3>, gather<4>,
                                      gather<5>, gather<6>, gather<7>, gather<8>};
  const int bytes = format.pixel_bytes();
  for (int plane = 0; plane < format.planes(); ++plane) {
    const Size from = format.plane_size(frame.size, plane);
    const std::uint8_t* origin =
        frame.row(mirror_y_ ? from.height - 1 : 0, plane) + (mirror_x_ ? (from.width - 1) * bytes : 0);
    std::ptrdiff_t step_x = mirror_x_ ? -bytes : bytes;
    std::ptrdiff_t step_y = mirror_y_ ? -frame.planes[plane].stride : frame.planes[plane].stride;
    if (transpose_) std::swap(step_x, step_y);
    by_pixel_bytes[bytes - 1](origin, step_x, step_y, upright, plane);
  }
  return upright;
}

}  // namespace halation::av
