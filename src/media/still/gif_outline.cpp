#include "media/still/gif_outline.h"

#include <cstdint>

namespace halation {

GifOutline outline_gif(std::string_view bytes) {
  const auto byte = [&](std::size_t at) -> int { return at < bytes.size() ? std::uint8_t(bytes[at]) : 0; };
  const auto palette_bytes = [](int flags) { return (flags & 0x80) != 0 ? 6 << (flags & 7) : 0; };
  GifOutline outline;
  std::size_t at = 13 + palette_bytes(byte(10));
  while (byte(at) == ',' || byte(at) == '!') {
    const bool is_frame = byte(at) == ',';
    if (is_frame && ++outline.frames > 1) break;
    at += is_frame ? 11 + palette_bytes(byte(at + 9)) : 2;
    while (byte(at) != 0) at += 1 + byte(at);
    ++at;
    if (is_frame) outline.complete = at <= bytes.size();
  }
  return outline;
}

}  // namespace halation
