#pragma once

// Ownership, errors and logging for FFmpeg's libraries, and the differences between their releases.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}
#include <fmt/core.h>

#include <memory>
#include <mutex>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "halation/error.h"
#include "media/clip/reader.h"

namespace halation::av {

template <auto release>
struct Release {
  template <class T>
  void operator()(T* object) const {
    if constexpr (std::is_invocable_v<decltype(release), T*>) {
      release(object);
    } else {
      release(&object);
    }
  }
};
template <class T, auto release>
using Owned = std::unique_ptr<T, Release<release>>;

using PacketPtr = Owned<AVPacket, av_packet_free>;
using FramePtr = Owned<AVFrame, av_frame_free>;
using CodecPtr = Owned<AVCodecContext, avcodec_free_context>;

template <class T>
T* allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}
/// For calls that can fail only for want of memory.
inline void allocated(int status) {
  if (status < 0) throw std::bad_alloc();
}
inline PacketPtr new_packet() { return PacketPtr(allocated(av_packet_alloc())); }
inline FramePtr new_frame() { return FramePtr(allocated(av_frame_alloc())); }

inline AVRational to_av(Rational ratio) { return {ratio.num, ratio.den}; }
inline Rational from_av(AVRational ratio) { return {ratio.num, ratio.den}; }
constexpr AVRational microseconds{1, AV_TIME_BASE};

inline std::span<AVStream*> streams_of(const AVFormatContext& file) {
  return {file.streams, file.nb_streams};
}
/// Empty if there is no such tag.
std::string tag(const AVDictionary* tags, const char* key);

/// Keeps FFmpeg off standard error, and routes its complaints to error_text() and DamageLog.
void capture_log();
/// Why a call on this thread failed: what FFmpeg logged last, or else the meaning of `status`.
std::string error_text(int status);

/// Demuxers and decoders hide most damage and mention it only in their log. One whose `opaque` points to a
/// DamageLog reports it there, from whichever thread.
class DamageLog {
 public:
  void report(std::string complaint);
  /// The first complaint since the last call; empty if there was none.
  std::string take();

 private:
  std::mutex mutex_;
  std::string complaint_;
};

/// Throws the MediaError for an input that is truncated or damaged.
[[noreturn]] void fail_damaged(const std::string& name, const std::string& cause);

/// Whether the codec has no lossy mode.
bool is_lossless(AVCodecID codec);
/// A decoder for `stream`, ready to be opened.
CodecPtr new_decoder(const AVCodec& codec, const AVStream& stream);

/// What an encoder accepts; empty if it accepts anything.
std::vector<AVPixelFormat> pixel_formats(const AVCodec& encoder);
std::vector<AVSampleFormat> sample_formats(const AVCodec& encoder);
std::vector<int> sample_rates(const AVCodec& encoder);
std::int64_t duration_of(const AVFrame& frame);
/// Null if the stream is shown as stored.
const std::int32_t* display_matrix(const AVStream& stream);

}  // namespace halation::av
