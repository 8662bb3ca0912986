#pragma once

#include <cstdio>
#include <filesystem>

#include "media/clip/ffmpeg/io.h"

namespace halation::av {

/// The packets of one input. Every failure is a MediaError that names it.
class Demuxer {
 public:
  /// `-` is standard input. `head` holds the bytes already taken from a pipe.
  explicit Demuxer(const std::filesystem::path& path, const std::string& head = {});

  const std::string& name() const { return name_; }
  const AVFormatContext& file() const { return *file_; }
  bool seekable() const { return seekable_; }
  /// Whether the container is FFmpeg's `format`, such as "mov".
  bool is(const char* format) const { return av_match_name(format, file_->iformat->name) != 0; }
  /// The main picture stream. Throws if there is none.
  AVStream& picture() const;
  /// Leaves out the packets of every stream but this one.
  void keep_only(const AVStream& stream);

  /// Null at the end. Throws for a file that is damaged, or that ends before it should.
  PacketPtr read();

 private:
  void refuse_oversized() const;
  /// Of a pipe, the bytes read so far.
  std::int64_t size() const;
  void check_complete() const;
  [[noreturn]] void fail_unreadable(int error) const;

  std::string name_;
  Owned<std::FILE, std::fclose> handle_;
  bool seekable_ = false;
  std::unique_ptr<Io> io_;
  DamageLog damage_;
  Owned<AVFormatContext, avformat_close_input> file_;
  /// Met while probing, perhaps beyond the frames that are wanted, so it is reported only at the end.
  std::string damage_ahead_;
  std::int64_t packets_end_ = 0;  ///< The byte after the furthest packet.
};

}  // namespace halation::av
