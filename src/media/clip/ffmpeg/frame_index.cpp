#include "media/clip/ffmpeg/frame_index.h"

#include <algorithm>

namespace halation::av {
namespace {

bool has_a_packet_for_each_frame(const AVCodecParameters& codec) {
  switch (codec.codec_id) {
    case AV_CODEC_ID_H264:
    case AV_CODEC_ID_HEVC:
      // Interlaced streams may have one for each field.
      return codec.field_order == AV_FIELD_PROGRESSIVE || codec.field_order == AV_FIELD_UNKNOWN;
    case AV_CODEC_ID_VP8:
    case AV_CODEC_ID_VP9:
    case AV_CODEC_ID_AV1:
    case AV_CODEC_ID_FFV1:
      return true;
    default:
      const AVCodecDescriptor* about = avcodec_descriptor_get(codec.codec_id);
      return about != nullptr && (about->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
  }
}

/// By the first bits of a frame's header. A superframe, marked by its last byte, ends in a frame that is
/// shown.
bool is_shown_in_vp9(const AVPacket& packet) {
  if ((packet.data[packet.size - 1] & 0xE0) == 0xC0) return true;
  const bool is_profile_3 = (packet.data[0] & 0x30) == 0x30;
  constexpr int show_existing_or_new = 0x0A;
  return (packet.data[0] & show_existing_or_new >> (is_profile_3 ? 1 : 0)) != 0;
}

bool is_shown(const AVPacket& packet, AVCodecID codec) {
  constexpr std::uint8_t vp8_show_frame = 0x10;
  if ((packet.flags & AV_PKT_FLAG_DISCARD) != 0 || packet.size == 0) return false;
  if (codec == AV_CODEC_ID_VP9) return is_shown_in_vp9(packet);
  return codec != AV_CODEC_ID_VP8 || (packet.data[0] & vp8_show_frame) != 0;
}

}  // namespace

std::optional<FrameIndex> index_frames(Demuxer& demuxer) {
  const AVStream& stream = demuxer.picture();
  if (!has_a_packet_for_each_frame(*stream.codecpar)) return std::nullopt;
  demuxer.keep_only(stream);

  FrameIndex index;
  std::int64_t packets = 0;
  std::int64_t latest = INT64_MIN;
  while (const PacketPtr packet = demuxer.read()) {
    if (packet->stream_index != stream.index) continue;
    if (packet->pts == AV_NOPTS_VALUE) return std::nullopt;
    if ((packet->flags & AV_PKT_FLAG_KEY) != 0) {
      if (packet->pts <= latest) return std::nullopt;
      index.keyframes.push_back({packet->pts, packets});
    }
    ++packets;
    if (index.keyframes.empty() || !is_shown(*packet, stream.codecpar->codec_id)) continue;
    // Frames shown before the first keyframe lean on pictures that were cut off.
    if (packet->pts < index.keyframes.front().pts) return std::nullopt;
    index.pts.push_back(packet->pts);
    if (packet->pts > latest) {
      latest = packet->pts;
      index.last_duration = packet->duration;
    }
  }
  std::ranges::sort(index.pts);
  if (index.pts.empty() || std::ranges::adjacent_find(index.pts) != index.pts.end()) return std::nullopt;
  return index;
}

}  // namespace halation::av
