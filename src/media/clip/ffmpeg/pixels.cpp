#include "media/clip/ffmpeg/pixels.h"

extern "C" {
#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>
}

#include <algorithm>

namespace halation::av {
namespace {

/// The format with the same layout whose name says nothing of range.
AVPixelFormat without_range(AVPixelFormat format) {
  std::string name = av_get_pix_fmt_name(format);
  return name.starts_with("yuvj") ? av_get_pix_fmt(name.erase(3, 1).c_str()) : format;
}

bool is_rgb(AVPixelFormat format) {
  return (av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

/// The direct layout closest to `format`.
PixelFormat likeness(AVPixelFormat format) {
  const AVPixFmtDescriptor& about = *av_pix_fmt_desc_get(format);
  PixelFormat layout;
  layout.model = is_rgb(format)             ? ColorModel::rgb
                 : about.nb_components <= 2 ? ColorModel::grey
                                            : ColorModel::yuv;
  layout.alpha = (about.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  layout.bits = std::clamp(about.comp[0].depth, 8, 16);
  layout.type = layout.bits > 8 ? SampleType::u16 : SampleType::u8;
  if (layout.model == ColorModel::yuv) {
    layout.chroma_shift_x = std::min<int>(about.log2_chroma_w, 1);
    layout.chroma_shift_y = std::min<int>(about.log2_chroma_h, layout.chroma_shift_x);
  }
  return layout;
}

}  // namespace

std::optional<PixelFormat> layout_of(AVPixelFormat format) {
  const AVPixFmtDescriptor& about = *av_pix_fmt_desc_get(format);
  const PixelFormat layout = likeness(format);
  constexpr std::uint64_t direct_flags = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA;
  if ((about.flags & ~direct_flags) != 0 || about.nb_components != layout.channels() ||
      about.log2_chroma_w != layout.chroma_shift_x || about.log2_chroma_h != layout.chroma_shift_y) {
    return std::nullopt;
  }
  const bool planar = layout.model == ColorModel::yuv;
  for (int channel = 0; channel < about.nb_components; ++channel) {
    const AVComponentDescriptor& sample = about.comp[channel];
    if (sample.plane != (planar ? channel : 0) || sample.step != layout.pixel_bytes() ||
        sample.offset != (planar ? 0 : channel * layout.sample_bytes()) || sample.shift != 0 ||
        sample.depth != layout.bits) {
      return std::nullopt;
    }
  }
  return layout;
}

AVPixelFormat format_of(const PixelFormat& layout) {
  const PixelFormat bare{.model = layout.model,
                         .type = layout.type,
                         .alpha = layout.alpha,
                         .bits = layout.bits,
                         .chroma_shift_x = layout.chroma_shift_x,
                         .chroma_shift_y = layout.chroma_shift_y};
  for (const AVPixFmtDescriptor* about = nullptr; (about = av_pix_fmt_desc_next(about)) != nullptr;) {
    const AVPixelFormat format = av_pix_fmt_desc_get_id(about);
    if (layout_of(format) == bare) return without_range(format);
  }
  return AV_PIX_FMT_NONE;
}

AVPixelFormat nearest_direct(AVPixelFormat format, bool full_chroma) {
  if (!full_chroma && layout_of(format)) return format;
  PixelFormat layout = likeness(format);
  if (full_chroma) layout.chroma_shift_x = layout.chroma_shift_y = 0;
  if (const AVPixelFormat found = format_of(layout); found != AV_PIX_FMT_NONE) return found;
  layout.bits = 16;
  return format_of(layout);
}

bool is_jpeg_format(AVPixelFormat format) { return without_range(format) != format; }

YuvMatrix matrix_by_size(Size size) {
  return size.width >= 1280 || size.height > 576 ? YuvMatrix::bt709 : YuvMatrix::bt601;
}

PixelFormat described(PixelFormat layout, const ColorTags& tags, Size size) {
  if (tags.transfer == AVCOL_TRC_SMPTE2084) layout.transfer = Transfer::pq;
  if (tags.transfer == AVCOL_TRC_ARIB_STD_B67) layout.transfer = Transfer::hlg;
  if (tags.transfer == AVCOL_TRC_LINEAR) layout.transfer = Transfer::linear;

  const bool wide_matrix = tags.matrix == AVCOL_SPC_BT2020_NCL || tags.matrix == AVCOL_SPC_BT2020_CL;
  const bool hdr = layout.transfer == Transfer::pq || layout.transfer == Transfer::hlg;
  if (tags.primaries == AVCOL_PRI_BT2020 ||
      (tags.primaries == AVCOL_PRI_UNSPECIFIED && (wide_matrix || hdr))) {
    layout.primaries = Primaries::bt2020;
  } else if (tags.primaries == AVCOL_PRI_SMPTE432 || tags.primaries == AVCOL_PRI_SMPTE431) {
    layout.primaries = Primaries::display_p3;
  }
  if (layout.model != ColorModel::yuv) return layout;

  if (tags.matrix == AVCOL_SPC_BT709 || tags.matrix == AVCOL_SPC_SMPTE240M) {
    layout.matrix = YuvMatrix::bt709;
  } else if (tags.matrix == AVCOL_SPC_BT470BG || tags.matrix == AVCOL_SPC_SMPTE170M ||
             tags.matrix == AVCOL_SPC_FCC) {
    layout.matrix = YuvMatrix::bt601;
  } else {
    layout.matrix =
        wide_matrix || layout.primaries == Primaries::bt2020 ? YuvMatrix::bt2020 : matrix_by_size(size);
  }
  layout.full_range = tags.range == AVCOL_RANGE_JPEG;
  if (layout.chroma_shift_x != 0 && tags.siting == AVCHROMA_LOC_CENTER) layout.siting = ChromaSiting::center;
  if (layout.chroma_shift_y != 0 && tags.siting == AVCHROMA_LOC_TOPLEFT)
    layout.siting = ChromaSiting::top_left;
  return layout;
}

ColorTags tags_of(const PixelFormat& format) {
  ColorTags tags{AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_JPEG, AVCOL_PRI_BT709, AVCOL_TRC_BT709};
  if (format.model == ColorModel::rgb) tags.matrix = AVCOL_SPC_RGB;
  if (format.model != ColorModel::yuv) return tags;
  constexpr std::array matrices{AVCOL_SPC_SMPTE170M, AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL};
  constexpr std::array sitings{AVCHROMA_LOC_LEFT, AVCHROMA_LOC_CENTER, AVCHROMA_LOC_TOPLEFT};
  tags.matrix = matrices[static_cast<int>(format.matrix)];
  if (!format.full_range) tags.range = AVCOL_RANGE_MPEG;
  if (format.chroma_shift_x != 0) tags.siting = sitings[static_cast<int>(format.siting)];
  return tags;
}

Frame view_of(FramePtr picture, Size size, const PixelFormat& format) {
  Frame frame{size, format};
  for (int plane = 0; plane < format.planes(); ++plane) {
    frame.planes[plane] = {picture->data[plane], picture->linesize[plane]};
  }
  frame.owner = std::shared_ptr<AVFrame>(std::move(picture));
  return frame;
}

AVFrame* picture_behind(const Frame& frame) {
  const bool ours = std::get_deleter<FramePtr::deleter_type>(frame.owner) != nullptr;
  return ours ? static_cast<AVFrame*>(frame.owner.get()) : nullptr;
}

PicturePool::PicturePool(AVPixelFormat format, Size size) : format_(format), size_(size) {
  constexpr int alignment = 64;
  av_image_fill_linesizes(strides_.data(), format, size.width);
  for (int& stride : strides_) stride = FFALIGN(stride, alignment);
  std::array<std::uint8_t*, 4> planes{};
  const int bytes = av_image_fill_pointers(planes.data(), format, size.height, nullptr, strides_.data());
  if (bytes < 0) {
    throw MediaError(
        fmt::format("{}x{} is too large for a clip. Use a smaller --size.", size.width, size.height));
  }
  // Some encoders read whole blocks past the last row.
  pool_.reset(allocated(av_buffer_pool_init(std::size_t(bytes) + 32 * strides_[0], av_buffer_allocz)));
}

FramePtr PicturePool::get() const {
  FramePtr picture = new_frame();
  picture->opaque = const_cast<PicturePool*>(this);
  picture->format = format_;
  picture->width = size_.width;
  picture->height = size_.height;
  picture->buf[0] = allocated(av_buffer_pool_get(pool_.get()));
  std::ranges::copy(strides_, picture->linesize);
  av_image_fill_pointers(picture->data, format_, size_.height, picture->buf[0]->data, picture->linesize);
  return picture;
}

FramePtr Repacker::repack(const AVFrame& picture, AVPixelFormat format) {
  const auto source = static_cast<AVPixelFormat>(picture.format);
  const Size size{picture.width, picture.height};
  if (source != source_ || !pool_ || !pool_->gives(format, size)) {
    // Between RGB layouts the bit-exact flag does harm: it turns some plain shuffles into a trip through YUV.
    const int flags = int{SWS_BILINEAR} | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP |
                      (is_rgb(source) ? 0 : int{SWS_BITEXACT});
    scaler_.reset(sws_getContext(size.width, size.height, without_range(source), size.width, size.height,
                                 without_range(format), flags, nullptr, nullptr, nullptr),
                  sws_freeContext);
    if (!scaler_) {
      throw MediaError(fmt::format("pixel format {} cannot be converted to {}. Use another.",
                                   av_get_pix_fmt_name(source), av_get_pix_fmt_name(format)));
    }
    source_ = source;
    pool_.emplace(format, size);
  }
  FramePtr result = pool_->get();
  sws_scale(scaler_.get(), picture.data, picture.linesize, 0, size.height, result->data, result->linesize);
  return result;
}

}  // namespace halation::av
