#include <fmt/core.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

#include <memory>

#include "media/still/codecs.h"
#include "media/still/orientation.h"
#include "media/still/pixels.h"

namespace halation {
namespace {

std::string_view chunk_of(const WebPDemuxer* file, const char* type) {
  WebPChunkIterator found;
  if (WebPDemuxGetChunk(file, type, 1, &found) == 0) return {};
  const std::string_view chunk(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
  WebPDemuxReleaseChunkIterator(&found);
  return chunk;
}

int append_to_string(const std::uint8_t* data, std::size_t size, const WebPPicture* picture) {
  static_cast<std::string*>(picture->custom_ptr)->append(reinterpret_cast<const char*>(data), size);
  return 1;
}

}  // namespace

Decoded decode_webp(std::string_view bytes) {
  bytes = slice(bytes, 0, std::size_t{8} + little_endian(bytes, 4, 4));
  const WebPData data{data_of(bytes), bytes.size()};
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> file(WebPDemux(&data), WebPDemuxDelete);
  WebPBitstreamFeatures features;
  if (!file || WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) {
    throw Damaged("its header is malformed");
  }
  if (features.has_animation != 0) {
    throw Unsupported("an animated WebP cannot be read. Export it as a video, a GIF or numbered frames.");
  }
  const bool alpha = features.has_alpha != 0;
  const Frame frame =
      Frame::allocate(checked_size(features.width, features.height), PixelFormat::rgb(SampleType::u8, alpha));
  const auto decode = alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  if (decode(data.bytes, data.size, frame.row(0), frame.row_bytes() * frame.size.height, frame.row_bytes()) ==
      nullptr) {
    throw Damaged("its compressed data is corrupt");
  }
  return {frame, std::string(chunk_of(file.get(), "ICCP")), exif_orientation(chunk_of(file.get(), "EXIF"))};
}

std::string encode_webp(const Frame& frame, std::optional<int> quality) {
  if (std::max(frame.size.width, frame.size.height) > WEBP_MAX_DIMENSION) {
    throw MediaError(fmt::format("WebP holds at most {} pixels a side, not {}x{}. Write a PNG instead.",
                                 WEBP_MAX_DIMENSION, frame.size.width, frame.size.height));
  }
  WebPConfig config;
  WebPPicture picture;
  if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0)
    throw Error("libwebp is the wrong version.");
  if (quality) {
    config.quality = static_cast<float>(*quality);
  } else {
    WebPConfigLosslessPreset(&config, 0);
    config.exact = 1;  // Keeps the colour of transparent pixels.
  }
  std::string bytes;
  picture.use_argb = 1;
  picture.width = frame.size.width;
  picture.height = frame.size.height;
  picture.writer = append_to_string;
  picture.custom_ptr = &bytes;
  const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owner(&picture, WebPPictureFree);
  const Frame rgb = repacked(frame, PixelFormat::rgb(SampleType::u8, frame.format.alpha));
  const auto import = rgb.format.alpha ? WebPPictureImportRGBA : WebPPictureImportRGB;
  if (import(&picture, rgb.row(0), rgb.row_bytes()) == 0 || WebPEncode(&config, &picture) == 0) {
    throw MediaError(
        fmt::format("the WebP encoder failed with code {}. Write a PNG instead.", int{picture.error_code}));
  }
  return bytes;
}

}  // namespace halation
