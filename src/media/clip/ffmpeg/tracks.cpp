#include "media/clip/ffmpeg/tracks.h"

#include <algorithm>

#include "media/clip/ffmpeg/module.h"

namespace halation {

Tracks::Tracks(std::shared_ptr<av::Demuxer> demuxer, Feed feed, std::int64_t origin)
    : demuxer_(std::move(demuxer)), feed_(feed), origin_(origin) {
  if (feed != Feed::own) return;
  for (AVStream* stream : av::streams_of(demuxer_->file())) {
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO) stream->discard = AVDISCARD_ALL;
  }
}

void Tracks::offer(av::PacketPtr packet) {
  const std::lock_guard lock(mutex_);
  offered_.push_back(std::move(packet));
}

av::PacketPtr Tracks::next(bool to_end) {
  const std::lock_guard lock(mutex_);
  if (offered_.empty()) return feed_ == Feed::own || to_end ? demuxer_->read() : nullptr;
  av::PacketPtr packet = std::move(offered_.front());
  offered_.pop_front();
  return packet;
}

std::shared_ptr<Tracks> av::open_soundtrack(const std::filesystem::path& path) {
  const auto demuxer = std::make_shared<Demuxer>(path);
  const auto is_sound = [](const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
  };
  if (std::ranges::none_of(streams_of(demuxer->file()), is_sound)) {
    throw MediaError(
        fmt::format("{}: there is no sound in this file. Give --audio one that has some.", demuxer->name()));
  }
  return std::make_shared<Tracks>(demuxer, Tracks::Feed::own,
                                  std::max<std::int64_t>(demuxer->file().start_time, 0));
}

}  // namespace halation
