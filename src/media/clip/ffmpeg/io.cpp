#include "media/clip/ffmpeg/io.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace halation::av {

Io::Io(int fd, Mode mode, bool seekable, std::string head)
    : fd_(fd), seekable_(seekable), head_(std::move(head)) {
  constexpr int buffer_bytes = 1 << 16;
  const auto on_read = [](void* self, std::uint8_t* bytes, int count) {
    return static_cast<Io*>(self)->read(bytes, count);
  };
  // The bytes became const in FFmpeg 7.
  const auto on_write = [](void* self, auto* bytes, int count) {
    return static_cast<Io*>(self)->write(bytes, count);
  };
  const auto on_seek = [](void* self, std::int64_t offset, int whence) {
    return static_cast<Io*>(self)->seek(offset, whence);
  };
  auto* buffer = static_cast<std::uint8_t*>(allocated(av_malloc(buffer_bytes)));
  context_ = allocated(avio_alloc_context(buffer, buffer_bytes, mode == Mode::write, this, on_read, on_write,
                                          seekable ? +on_seek : nullptr));
}

Io::~Io() {
  av_freep(&context_->buffer);
  avio_context_free(&context_);
}

int Io::fail() {
  error_ = errno;
  return AVERROR(error_);
}

int Io::read(std::uint8_t* bytes, int count) {
  ssize_t got = 0;
  if (position_ < std::ssize(head_)) {
    got = static_cast<ssize_t>(head_.copy(reinterpret_cast<char*>(bytes), count, position_));
  } else {
    do {
      got = seekable_ ? pread(fd_, bytes, count, position_) : ::read(fd_, bytes, count);
    } while (got < 0 && errno == EINTR);
  }
  if (got < 0) return fail();
  position_ += got;
  return got > 0 ? static_cast<int>(got) : AVERROR_EOF;
}

int Io::write(const std::uint8_t* bytes, int count) {
  for (int done = 0; done < count;) {
    const ssize_t put = seekable_ ? pwrite(fd_, bytes + done, count - done, position_)
                                  : ::write(fd_, bytes + done, count - done);
    if (put < 0 && errno == EINTR) continue;
    if (put < 0) return fail();
    done += static_cast<int>(put);
    position_ += put;
  }
  return count;
}

std::int64_t Io::seek(std::int64_t offset, int whence) {
  if (whence == SEEK_SET && offset >= 0) return position_ = offset;
  if (whence != AVSEEK_SIZE) return AVERROR(EINVAL);
  struct stat status {};
  return fstat(fd_, &status) == 0 ? status.st_size : fail();
}

}  // namespace halation::av
