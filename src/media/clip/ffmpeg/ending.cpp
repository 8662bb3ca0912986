#include "media/clip/ffmpeg/ending.h"

#include <unistd.h>

#include <algorithm>

namespace halation::av {
namespace {

/// Fewer than `count` near the end of the file.
std::string bytes_at(int fd, std::int64_t position, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(std::max<ssize_t>(pread(fd, bytes.data(), count, std::max<std::int64_t>(position, 0)), 0));
  return bytes;
}

std::uint64_t little_endian(const std::string& bytes) {
  std::uint64_t value = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) value |= std::uint64_t{std::uint8_t(bytes[at])} << 8 * at;
  return value;
}

bool holds_all_samples(const AVFormatContext& file, std::int64_t size) {
  return std::ranges::all_of(streams_of(file), [&](AVStream* stream) {
    const AVIndexEntry* last = avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    return last == nullptr || last->pos + last->size <= size;
  });
}

bool riff_is_whole(int fd, std::uint64_t size) {
  const std::uint64_t promised = little_endian(bytes_at(fd, 4, 4));
  // Programs that write to a pipe promise about 2 or 4 GB.
  return promised <= size || promised >= 0x7FFF'0000;
}

bool asf_is_whole(int fd, std::uint64_t size) {
  const std::size_t properties = bytes_at(fd, 0, 1 << 16).find("\xA1\xDC\xAB\x8C\x47\xA9\xCF\x11");
  if (properties == std::string::npos) return true;
  const auto at = static_cast<std::int64_t>(properties);
  const bool is_broadcast = (little_endian(bytes_at(fd, at + 88, 1)) & 1) != 0;
  return is_broadcast || little_endian(bytes_at(fd, at + 40, 8)) <= size;
}

/// The last page must be marked as a stream's last, and be all there.
bool ogg_is_whole(int fd, std::int64_t size) {
  constexpr std::size_t header = 27;
  constexpr int longest_page = 1 << 16;
  const std::string tail = bytes_at(fd, size - longest_page, longest_page);
  const std::size_t page = tail.rfind(std::string_view("OggS\0", 5));
  if (page == std::string::npos || page + header > tail.size()) return false;
  const std::size_t segments = std::uint8_t(tail[page + header - 1]);
  std::size_t end = page + header + segments;
  for (const char length : tail.substr(page + header, segments)) end += std::uint8_t(length);
  return (tail[page + 5] & 4) != 0 && end <= tail.size();
}

}  // namespace

bool ends_properly(const AVFormatContext& file, int fd, std::int64_t size, std::int64_t packets_end) {
  const auto is = [&](const char* format) { return av_match_name(format, file.iformat->name) != 0; };
  if (is("yuv4mpegpipe")) return packets_end == size;
  if (is("mpegts")) return size % 188 == 0 || size % 192 == 0 || size % 204 == 0;
  if (is("mov")) return fd < 0 || holds_all_samples(file, size);
  if (fd < 0) return true;
  if (is("avi") || is("wav")) return riff_is_whole(fd, size);
  if (is("asf")) return asf_is_whole(fd, size);
  if (is("ogg")) return ogg_is_whole(fd, size);
  if (is("gif")) return bytes_at(fd, packets_end, 1) == ";" || bytes_at(fd, size - 1, 1) == ";";
  if (is("apng")) return bytes_at(fd, size - 4096, 4096).find("IEND") != std::string::npos;
  return true;
}

}  // namespace halation::av
