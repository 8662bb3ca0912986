#pragma once

#include "media/clip/ffmpeg/av.h"

namespace halation::av {

/// FFmpeg's access to an open file. It never sees a name, so no name can mean a protocol or a pattern.
class Io {
 public:
  enum class Mode : std::uint8_t { read, write };

  /// Keeps a position of its own in a seekable file. `head` is read before the rest of a pipe.
  Io(int fd, Mode mode, bool seekable, std::string head = {});
  Io(const Io&) = delete;
  Io& operator=(const Io&) = delete;
  ~Io();

  AVIOContext* context() const { return context_; }
  /// The errno value of the latest failure; 0 if there was none.
  int error() const { return error_; }

 private:
  int read(std::uint8_t* bytes, int count);
  int write(const std::uint8_t* bytes, int count);
  std::int64_t seek(std::int64_t offset, int whence);
  int fail();

  int fd_;
  bool seekable_;
  std::string head_;
  std::int64_t position_ = 0;
  int error_ = 0;
  AVIOContext* context_ = nullptr;
};

}  // namespace halation::av
