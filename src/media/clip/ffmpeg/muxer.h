#pragma once

#include "media/clip/backend.h"
#include "media/clip/ffmpeg/io.h"

namespace halation::av {

/// Writes packets into a container: add streams, start(), write(), finish().
class Muxer {
 public:
  explicit Muxer(ClipSink sink);

  const std::string& name() const { return sink_.name; }
  const Container& container() const { return sink_.container; }
  AVFormatContext& file() const { return *file_; }
  /// MP4 and MOV, which can hide what lies before time zero. Others move all streams later to make room.
  bool has_edit_list() const;
  /// Whether it can hold the codec in a way that players understand.
  bool holds(AVCodecID codec) const;
  /// The flags that an encoder needs before it is opened.
  int encoder_flags() const;

  AVStream& add_stream(const AVCodecContext& encoder);
  /// A stream for packets copied from `source`.
  AVStream& add_stream(const AVStream& source);

  /// Writes the header, which may change the streams' time bases.
  void start();
  /// Takes the packet's data. Its times are in `time_base`.
  void write(AVPacket& packet, const AVStream& stream, AVRational time_base);
  /// Writes all that `encoder` has ready after being given `frame`, or all that is left after null. `adjust`
  /// sees each packet first.
  void encode(AVCodecContext& encoder, const AVFrame* frame, const AVStream& stream,
              const std::function<void(AVPacket&)>& adjust = {});
  void finish();

 private:
  void check(int status) const;

  ClipSink sink_;
  Io io_;
  /// An MP4 is read back to move its index to the front.
  std::unique_ptr<Io> read_back_;
  Owned<AVFormatContext, avformat_free_context> file_;
};

}  // namespace halation::av
