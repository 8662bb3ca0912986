#include "media/clip/ffmpeg/carrier.h"

#include <algorithm>

namespace halation::av {
namespace {

/// Tags that describe the encoding would be stale, and those that say where a phone was are private.
void copy_tags(const AVDictionary* from, AVDictionary** to) {
  for (const char* key : {"title", "language", "artist", "album", "comment", "copyright", "description",
                          "date", "genre", "filename", "mimetype"}) {
    if (const std::string value = tag(from, key); !value.empty())
      allocated(av_dict_set(to, key, value.c_str(), 0));
  }
}

}  // namespace

Carrier::Carrier(std::shared_ptr<Tracks> source, Muxer& muxer, std::optional<std::int64_t> cut_start,
                 bool cut_end, std::optional<std::int64_t> end)
    : source_(std::move(source)),
      muxer_(muxer),
      cut_{source_->origin() + cut_start.value_or(0), cut_start.has_value(), cut_end} {
  const Demuxer& demuxer = source_->demuxer();
  for (const AVStream* stream : streams_of(demuxer.file())) {
    const AVMediaType type = stream->codecpar->codec_type;
    if (type == AVMEDIA_TYPE_ATTACHMENT && muxer.container().muxer == std::string_view("matroska")) {
      copy_tags(stream->metadata, &muxer.add_stream(*stream).metadata);
    }
    if (type != AVMEDIA_TYPE_AUDIO && type != AVMEDIA_TYPE_SUBTITLE) continue;
    std::unique_ptr<Track> track = open_track(*stream);
    if (!track) {
      notes_.push_back(fmt::format("{}: {} track {} ({}) is left out, since it cannot be put into {}.",
                                   demuxer.name(), av_get_media_type_string(type), stream->index,
                                   avcodec_get_name(stream->codecpar->codec_id),
                                   muxer.container().extension));
      continue;
    }
    AVStream& added = *streams_of(muxer.file()).back();
    copy_tags(stream->metadata, &added.metadata);
    added.disposition = stream->disposition;
    lanes_[stream->index] = {std::move(track), stream->time_base, type == AVMEDIA_TYPE_AUDIO};
  }
  copy_tags(demuxer.file().metadata, &muxer.file().metadata);
  add_chapters(cut_end ? end : std::nullopt);
}

std::unique_ptr<Track> Carrier::open_track(const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  const Container& container = muxer_.container();
  const std::string& name = source_->demuxer().name();
  const bool fits = muxer_.holds(codec.codec_id);
  if (codec.codec_type == AVMEDIA_TYPE_SUBTITLE) {
    if (fits) return copy_track(stream, muxer_, cut_);
    return container.subtitle_encoder != nullptr ? transcode_subtitles(stream, name, muxer_, cut_) : nullptr;
  }
  if (container.sound_encoder == nullptr || codec.sample_rate <= 0) return nullptr;
  // Without timestamps, sound that starts off the picture's zero has to be padded or cut to stay in sync.
  const bool is_offset =
      cut_.at_start || (stream.start_time != AV_NOPTS_VALUE &&
                        av_rescale_q(stream.start_time, stream.time_base, microseconds) != cut_.zero);
  if (!fits || (container.constant_rate && is_offset)) {
    return transcode_sound(stream, avcodec_find_encoder_by_name(container.sound_encoder), name, muxer_, cut_);
  }
  // Lossless sound loses nothing by being encoded again, and can then be cut to the sample.
  if ((cut_.at_start || cut_.at_end) && is_lossless(codec.codec_id)) {
    if (auto track = transcode_sound(stream, avcodec_find_encoder(codec.codec_id), name, muxer_, cut_))
      return track;
  }
  return copy_track(stream, muxer_, cut_);
}

void Carrier::add_chapters(std::optional<std::int64_t> end) {
  const AVFormatContext& from = source_->demuxer().file();
  AVFormatContext& to = muxer_.file();
  for (const AVChapter* chapter : std::span(from.chapters, from.nb_chapters)) {
    const std::int64_t zero = av_rescale_q(cut_.zero, microseconds, chapter->time_base);
    const std::int64_t last =
        end ? std::min(chapter->end, av_rescale_q(*end + source_->origin(), microseconds, chapter->time_base))
            : chapter->end;
    if (last <= std::max(zero, chapter->start)) continue;
    auto* copy = static_cast<AVChapter*>(allocated(av_mallocz(sizeof(AVChapter))));
    int count = static_cast<int>(to.nb_chapters);
    allocated(av_dynarray_add_nofree(static_cast<void*>(&to.chapters), &count, copy));
    to.nb_chapters = count;
    *copy = {count, chapter->time_base, std::max<std::int64_t>(chapter->start - zero, 0), last - zero};
    copy_tags(chapter->metadata, &copy->metadata);
  }
}

bool Carrier::read(bool to_end) {
  PacketPtr packet = lanes_.empty() ? nullptr : source_->next(to_end);
  if (!packet) return false;
  const auto found = lanes_.find(packet->stream_index);
  if (found == lanes_.end()) return true;
  Lane& lane = found->second;

  if (packet->pts == AV_NOPTS_VALUE) {
    packet->pts = lane.next_pts != AV_NOPTS_VALUE ? lane.next_pts : 0;
  } else {
    // Recordings that were put end to end start their clock again.
    const std::int64_t lost =
        lane.next_pts != AV_NOPTS_VALUE ? lane.next_pts - packet->pts - lane.restarts : 0;
    if (lane.is_sound && static_cast<double>(lost) * av_q2d(lane.time_base) > 0.5) lane.restarts += lost;
    packet->pts += lane.restarts;
  }
  packet->dts = packet->pts;
  lane.next_pts = packet->pts + packet->duration;
  read_until_ = av_rescale_q(packet->pts, lane.time_base, microseconds);
  lane.held.push_back(std::move(packet));
  return true;
}

void Carrier::release(std::int64_t time) {
  for (auto& [index, lane] : lanes_) {
    for (; !lane.held.empty(); lane.held.pop_front()) {
      AVPacket& packet = *lane.held.front();
      const std::int64_t end = av_rescale_q(packet.pts + packet.duration, lane.time_base, microseconds);
      if (cut_.at_end && end > time) break;
      lane.track->write(packet);
    }
  }
}

void Carrier::advance(std::int64_t time) {
  time += source_->origin();
  do {
    release(time);
  } while (read_until_ <= time && read(false));
}

void Carrier::finish(std::int64_t end) {
  if (cut_.at_end) cut_.end = end + source_->origin();
  // Streams are interleaved only roughly, so one may be past the end while another is not.
  constexpr std::int64_t slack = 2 * AV_TIME_BASE;
  do {
    release(INT64_MAX);
  } while ((!cut_.at_end || read_until_ < cut_.end + slack) && read(true));
  for (auto& [index, lane] : lanes_) lane.track->finish();
}

}  // namespace halation::av
