#include <algorithm>
#include <climits>
#include <cstdlib>
#include <memory>
#include <new>
#include <set>

#include "media/still/codecs.h"
#include "media/still/gif_outline.h"
#include "media/still/orientation.h"
#include "media/still/pixels.h"

namespace halation {
namespace {

/// What stb has allocated on this thread, since an exception thrown through it would leak that.
thread_local std::set<void*> stb_blocks;

void* allocate_block(std::size_t bytes) {
  void* block = std::calloc(bytes + 1, 1);
  if (block == nullptr) throw std::bad_alloc();
  stb_blocks.insert(block);
  return block;
}

void free_block(void* block) {
  stb_blocks.erase(block);
  std::free(block);
}

}  // namespace
}  // namespace halation

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_GIF
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_MALLOC halation::allocate_block
#define STBI_FREE halation::free_block
// Only the loader of whole animations reallocates.
#define STBI_REALLOC(block, bytes) nullptr
#include <stb_image.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace halation {
namespace {

/// Feeds stb a file. Past the end stb would go on with zeros and report success, so this throws instead.
class Source {
 public:
  explicit Source(std::string_view bytes) : rest_(bytes) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() {
    while (!stb_blocks.empty()) free_block(*stb_blocks.begin());
  }

  static int read(void* source, char* out, int size) {
    auto& self = *static_cast<Source*>(source);
    if (self.read_ahead_ == nullptr) self.read_ahead_ = out;
    const std::size_t count = self.rest_.copy(out, size);
    if (count < std::size_t(out == self.read_ahead_ ? 1 : size)) throw Damaged(ends_early);
    self.rest_.remove_prefix(count);
    return static_cast<int>(count);
  }
  static void skip(void* source, int count) {
    std::string_view& rest = static_cast<Source*>(source)->rest_;
    rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
  }
  static int at_end(void* source) { return static_cast<Source*>(source)->rest_.empty() ? 1 : 0; }

 private:
  std::string_view rest_;
  /// stb's own buffer, which it fills first. Only that may be left short.
  const char* read_ahead_ = nullptr;
};

constexpr stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};

bool all_alpha_is(const Frame& frame, int value) {
  const std::uint8_t* end = frame.row(frame.size.height);
  for (const std::uint8_t* pixel = frame.row(0); pixel < end; pixel += 4) {
    if (pixel[3] != value) return false;
  }
  return true;
}

/// stb gives every GIF alpha, and a TGA that declares none may still have a fourth byte of zeros.
bool has_unused_alpha(const Frame& frame, std::string_view bytes, StillFormat format) {
  if (frame.format.channels() != 4) return false;
  if (format == StillFormat::gif) return all_alpha_is(frame, 255);
  return format == StillFormat::tga && (bytes[17] & 15) == 0 && all_alpha_is(frame, 0);
}

void refuse_what_stb_misreads(std::string_view bytes, StillFormat format) {
  if (format == StillFormat::gif && !outline_gif(bytes).complete) throw Damaged(ends_early);
  if (format != StillFormat::bmp || little_endian(bytes, 14, 4) < 40) return;
  const std::uint32_t compression = little_endian(bytes, 30, 4);
  if (compression != 0 && compression != 3) {
    throw Unsupported("a compressed BMP cannot be read. Save it without compression, or as PNG.");
  }
}

}  // namespace

Decoded decode_with_stb(std::string_view bytes, StillFormat format) {
  refuse_what_stb_misreads(bytes, format);
  Source source(bytes);
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(data_of(bytes), std::min<std::size_t>(bytes.size(), INT_MAX), &width, &height,
                            &channels) == 0) {
    throw Damaged("its header is malformed");
  }
  checked_size(width, std::abs(std::int64_t{height}));  // A top-down BMP's height is negative.

  const bool is_float = format == StillFormat::hdr;
  void* pixels =
      is_float
          ? static_cast<void*>(stbi_loadf_from_callbacks(&callbacks, &source, &width, &height, &channels, 0))
          : stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, 0);
  if (pixels == nullptr) throw Damaged(stbi_failure_reason());
  Frame frame{checked_size(width, height),
              interleaved_format(channels, is_float ? SampleType::f32 : SampleType::u8)};
  frame.planes[0] = {static_cast<std::uint8_t*>(pixels), static_cast<std::ptrdiff_t>(frame.row_bytes())};
  stb_blocks.erase(pixels);
  frame.owner.reset(pixels, std::free);
  if (format == StillFormat::tga && (bytes[17] & 16) != 0)
    frame = upright(frame, 2);  // Stored from the right.
  return {has_unused_alpha(frame, bytes, format) ? repacked(frame, PixelFormat::rgb()) : frame};
}

std::string encode_with_stb(const Frame& frame, StillFormat format) {
  // stb writes the bottom row first, but ImageMagick 6 shows a TGA's first row on top whatever the header
  // says.
  const bool is_tga = format == StillFormat::tga;
  const Frame rgb =
      repacked(is_tga ? upright(frame, 4) : frame, PixelFormat::rgb(SampleType::u8, frame.format.alpha));
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  const auto write = is_tga ? stbi_write_tga_to_func : stbi_write_bmp_to_func;
  write(append, &bytes, rgb.size.width, rgb.size.height, rgb.format.channels(), rgb.row(0));
  if (is_tga) bytes[17] |= 32;  // Stored from the top.
  return bytes;
}

}  // namespace halation
