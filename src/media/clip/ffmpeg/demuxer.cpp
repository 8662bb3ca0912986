#include "media/clip/ffmpeg/demuxer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "media/clip/ffmpeg/ending.h"

namespace halation::av {
namespace {

/// Containers that hold their own data. Playlists, scripts and patterns, which name other files, are absent.
constexpr const char* readable_formats =
    "mov,matroska,avi,gif,apng,yuv4mpegpipe,nut,mpegts,mpeg,mpegvideo,ogg,flv,asf,mxf,ivf,h264,hevc,obu,m4v,"
    "dv,"
    "bink,smk,wav,w64,mp3,flac,aac,aiff,ac3,eac3,caf";

int refuse_to_open(AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
  return AVERROR(EPERM);
}

}  // namespace

Demuxer::Demuxer(const std::filesystem::path& path, const std::string& head)
    : name_(path == "-" ? "standard input" : path.string()) {
  int fd = STDIN_FILENO;
  if (path != "-") {
    // A FIFO whose head was taken may have lost its writer since, and opening it would wait for another.
    fd = open(path.c_str(), O_RDONLY | O_CLOEXEC | (head.empty() ? 0 : O_NONBLOCK));
    if (fd < 0) fail_unreadable(errno);
    handle_.reset(fdopen(fd, "rb"));
    fcntl(fd, F_SETFL, 0);
    struct stat status {};
    seekable_ = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
  }
  io_ = std::make_unique<Io>(fd, Io::Mode::read, seekable_, seekable_ ? "" : head);

  AVFormatContext* file = allocated(avformat_alloc_context());
  file->pb = io_->context();
  file->io_open = refuse_to_open;
  file->format_whitelist = allocated(av_strdup(readable_formats));
  file->protocol_whitelist = allocated(av_strdup("none"));
  int status = avformat_open_input(&file, "", nullptr, nullptr);
  file_.reset(file);
  if (status >= 0) {
    refuse_oversized();
    file->opaque = &damage_;
    status = avformat_find_stream_info(file, nullptr);
    damage_ahead_ = damage_.take();
  }
  if (io_->error() != 0) fail_unreadable(io_->error());
  if (status < 0) {
    const std::string cause = error_text(status);
    throw MediaError(fmt::format(
        "{}: this is no clip, or it is truncated or damaged ({}). Give a video file, such as an MP4, MKV or "
        "WebM.",
        name_,
        cause.starts_with("Format not on whitelist") ? "playlists and formats like this are not read"
                                                     : cause));
  }
  refuse_oversized();
}

void Demuxer::fail_unreadable(int error) const {
  throw MediaError(fmt::format("{}: cannot be read ({}). Check the path and its permissions.", name_,
                               std::strerror(error)));
}

void Demuxer::refuse_oversized() const {
  for (const AVStream* stream : streams_of(*file_)) {
    const int width = stream->codecpar->width;
    const int height = stream->codecpar->height;
    if (width > 0 && height > 0 && !size_is_allowed(width, height)) {
      throw MediaError(fmt::format("{}: {}", name_, size_refusal(width, height)));
    }
  }
}

AVStream& Demuxer::picture() const {
  const int index = av_find_best_stream(file_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (index < 0 || (file_->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) {
    throw MediaError(
        fmt::format("{}: there is no video in this file. To add it as sound, use --audio.", name_));
  }
  return *file_->streams[index];
}

void Demuxer::keep_only(const AVStream& stream) {
  for (AVStream* other : streams_of(*file_)) {
    if (other != &stream) other->discard = AVDISCARD_ALL;
  }
}

PacketPtr Demuxer::read() {
  PacketPtr packet = new_packet();
  const int status = av_read_frame(file_.get(), packet.get());
  if (io_->error() != 0) fail_unreadable(io_->error());
  if (const std::string complaint = damage_.take(); !complaint.empty()) fail_damaged(name_, complaint);
  if (status == AVERROR_EOF) {
    check_complete();
    return nullptr;
  }
  if (status < 0) fail_damaged(name_, error_text(status));
  packets_end_ = std::max(packets_end_, packet->pos + packet->size);
  // NUT hands over what there is of a packet without a word.
  if (is("nut") && file_->pb->eof_reached != 0 && packets_end_ >= size())
    fail_damaged(name_, "it ends within a packet");
  return packet;
}

std::int64_t Demuxer::size() const { return seekable_ ? avio_size(file_->pb) : avio_tell(file_->pb); }

void Demuxer::check_complete() const {
  if (!damage_ahead_.empty()) fail_damaged(name_, damage_ahead_);
  if (!ends_properly(*file_, seekable_ ? fileno(handle_.get()) : -1, size(), packets_end_)) {
    fail_damaged(name_, "it ends too soon");
  }
}

}  // namespace halation::av
