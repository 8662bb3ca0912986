#include "media/clip/ffmpeg/part_label.h"

#include <fmt/core.h>

#include <cinttypes>
#include <cstdio>

namespace halation::av {

std::string format_label(const PartLabel& label) {
  return fmt::format("version=1 part={}/{} job={:016x} frames={} ticks={}:{} tick={}/{}", label.number,
                     label.count, label.job, label.frames, label.start, label.end, label.time_base.num,
                     label.time_base.den);
}

std::optional<PartLabel> parse_label(const std::string& text) {
  PartLabel label;
  std::sscanf(text.c_str(),
              "version=1 part=%" SCNd64 "/%" SCNd64 " job=%" SCNx64 " frames=%" SCNd64 " ticks=%" SCNd64
              ":%" SCNd64 " tick=%d/%d",
              &label.number, &label.count, &label.job, &label.frames, &label.start, &label.end,
              &label.time_base.num, &label.time_base.den);
  const bool sound = label.number >= 1 && label.number <= label.count && label.frames > 0 &&
                     label.time_base.num > 0 && label.time_base.den > 0;
  return sound && format_label(label) == text ? std::optional(label) : std::nullopt;
}

}  // namespace halation::av
