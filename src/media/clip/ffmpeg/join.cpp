#include <algorithm>

#include "base/text.h"
#include "media/clip/ffmpeg/carrier.h"
#include "media/clip/ffmpeg/module.h"
#include "media/clip/ffmpeg/part_label.h"

namespace halation::av {
namespace {

struct Part {
  std::filesystem::path path;
  PartLabel label;
  /// What a decoder is set up with, which must be the same throughout a clip.
  std::string setup;
  AVRational time_base{};
  std::vector<std::int64_t> pts;  ///< In the order stored.
};

/// Reads a part to its end, so that a damaged one is found before anything is written.
Part survey(const std::filesystem::path& path) {
  Demuxer demuxer(path);
  const std::optional<PartLabel> label = parse_label(tag(demuxer.file().metadata, part_label_key));
  if (!label || !demuxer.seekable()) {
    throw MediaError(fmt::format("{}: this is not a part. Join only the files that `render --shard` wrote.",
                                 demuxer.name()));
  }
  const AVStream& stream = demuxer.picture();
  const AVCodecParameters& codec = *stream.codecpar;
  Part part{
      path, *label,
      fmt::format("{} {} {}x{} {} {}/{} ", demuxer.file().iformat->name, avcodec_get_name(codec.codec_id),
                  codec.width, codec.height, codec.format, stream.time_base.num, stream.time_base.den),
      stream.time_base};
  part.setup.append(codec.extradata, codec.extradata + codec.extradata_size);
  while (const PacketPtr packet = demuxer.read()) {
    if (packet->stream_index == stream.index && packet->pts != AV_NOPTS_VALUE)
      part.pts.push_back(packet->pts);
  }
  if (std::ssize(part.pts) != label->frames) {
    throw MediaError(fmt::format("{}: this part has {} of its {} frames. Render it again with --shard {}/{}.",
                                 demuxer.name(), part.pts.size(), label->frames, label->number,
                                 label->count));
  }
  return part;
}

/// `parts` is sorted by number.
void require_one_whole(const std::vector<Part>& parts) {
  const Part& first = parts.front();
  for (const Part& part : parts) {
    const char* fault = part.label.count != first.label.count
                            ? "the clip was divided into another number of parts"
                        : part.label.job != first.label.job ? "the input, the look or the settings differ"
                        : part.setup != first.setup         ? "the container or the encoder's version differs"
                                                            : nullptr;
    if (fault != nullptr) {
      throw MediaError(fmt::format("{} does not belong with {}: {}. Render all parts with the same command.",
                                   part.path.string(), first.path.string(), fault));
    }
  }
  const auto number = [](const Part& part) { return part.label.number; };
  if (const auto twice = std::ranges::adjacent_find(parts, {}, number); twice != parts.end()) {
    throw MediaError(fmt::format("part {} is given twice, as {} and {}. Give each part once.", number(*twice),
                                 twice->path.string(), std::next(twice)->path.string()));
  }
  constexpr std::size_t most_listed = 20;
  std::vector<std::string> missing;
  for (std::int64_t wanted = 1; wanted <= first.label.count && missing.size() <= most_listed; ++wanted) {
    if (std::ranges::binary_search(parts, wanted, {}, number)) continue;
    missing.push_back(missing.size() < most_listed ? fmt::format("{}/{}", wanted, first.label.count) : "...");
  }
  if (!missing.empty()) {
    throw MediaError(fmt::format("missing {} {}. Render with that --shard, then join all {} parts.",
                                 missing.size() == 1 ? "part" : "parts", join(missing), first.label.count));
  }
}

/// The times of the joined clip. Each encoder began its own order of decoding, and Matroska stores none, so
/// that is worked out afresh.
class Schedule {
 public:
  /// Moves the parts' timestamps to where their labels put them.
  explicit Schedule(std::vector<Part>& parts) {
    const auto at = [&](std::int64_t ticks) {
      return av_rescale_q(ticks, to_av(parts.front().label.time_base), parts.front().time_base);
    };
    // A container without edit lists moved the first part's picture to make room for its sound's run-up.
    const std::int64_t moved = std::ranges::min(parts.front().pts) - at(parts.front().label.start);
    for (Part& part : parts) {
      const std::int64_t shift = at(part.label.start) + moved - std::ranges::min(part.pts);
      for (const std::int64_t pts : part.pts) stored_.push_back(pts + shift);
    }
    shown_ = stored_;
    std::ranges::sort(shown_);
    shown_.push_back(std::max(at(parts.back().label.end) + moved, shown_.back() + 1));
    for (std::int64_t index = 0; index < std::ssize(stored_); ++index) {
      delay_ = std::max(delay_, index - rank(stored_[index]));
    }
  }

  /// Times the `index`th packet of the clip.
  void stamp(AVPacket& packet, std::int64_t index) const {
    packet.pts = stored_.at(index);
    packet.duration = shown_[rank(packet.pts) + 1] - packet.pts;
    packet.dts = index >= delay_ ? shown_[index - delay_] : shown_[0] - (shown_[delay_] - shown_[index]);
  }

 private:
  std::int64_t rank(std::int64_t pts) const { return std::ranges::lower_bound(shown_, pts) - shown_.begin(); }

  std::vector<std::int64_t> stored_;
  std::vector<std::int64_t> shown_;  ///< Then the end of the last frame.
  std::int64_t delay_ = 0;           ///< The most frames by which a packet is stored after its turn.
};

}  // namespace

std::vector<std::string> join_parts(const std::vector<std::filesystem::path>& paths, const ClipSink& sink) {
  if (paths.empty())
    throw UsageError("there are no parts to join. Name the files that `render --shard` wrote.");
  std::vector<Part> parts(paths.size());
  std::ranges::transform(paths, parts.begin(), survey);
  std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.label.number; });
  require_one_whole(parts);
  const Schedule schedule(parts);

  // The first part carries the sound of the whole clip, so the sound has no seams.
  const auto first = std::make_shared<Demuxer>(parts.front().path);
  const AVStream& picture = first->picture();
  Muxer muxer(sink);
  if (!sink.container.joins || !muxer.holds(picture.codecpar->codec_id)) {
    throw UsageError(
        fmt::format("{}: these {} parts cannot be joined as {}. Give the output their extension.", sink.name,
                    avcodec_get_name(picture.codecpar->codec_id), sink.container.extension));
  }
  AVStream& stream = muxer.add_stream(picture);
  if (tag(picture.metadata, "alpha_mode") == "1")
    allocated(av_dict_set(&stream.metadata, "alpha_mode", "1", 0));
  Carrier carrier(std::make_shared<Tracks>(first, Tracks::Feed::own, 0), muxer, std::nullopt, false,
                  std::nullopt);
  muxer.start();

  std::int64_t index = 0;
  for (const Part& part : parts) {
    Demuxer demuxer(part.path);
    const AVStream& source = demuxer.picture();
    demuxer.keep_only(source);
    while (const PacketPtr packet = demuxer.read()) {
      if (packet->stream_index != source.index || packet->pts == AV_NOPTS_VALUE) continue;
      schedule.stamp(*packet, index++);
      carrier.advance(av_rescale_q(packet->dts, part.time_base, microseconds));
      muxer.write(*packet, stream, part.time_base);
    }
  }
  carrier.finish(0);
  muxer.finish();
  return carrier.notes();
}

}  // namespace halation::av
