#include "media/still/pixels.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

namespace halation {
namespace {

/// Calls `work` with a value of the C++ type of `type`.
template <class Work>
auto with_sample_type(SampleType type, Work work) {
  if (type == SampleType::u8) return work(std::uint8_t{});
  if (type == SampleType::u16) return work(std::uint16_t{});
  return work(float{});
}

}  // namespace

void for_each_in_parallel(int count, const std::function<void(int)>& work) {
  if (count == 1) return work(0);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, work); });
}

bool is_grey(const Frame& frame) {
  if (frame.format.model == ColorModel::grey) return true;
  return with_sample_type(frame.format.type, [&]<class Sample>(Sample) {
    const int channels = frame.format.channels();
    for (int y = 0; y < frame.size.height; ++y) {
      const Sample* pixel = frame.row<Sample>(y);
      for (const Sample* end = pixel + frame.size.width * channels; pixel < end; pixel += channels) {
        if (pixel[0] != pixel[1] || pixel[0] != pixel[2]) return false;
      }
    }
    return true;
  });
}

void copy_row(const Frame& frame, int y, const PixelFormat& format, std::uint8_t* out) {
  const int from = frame.format.channels();
  const int to = format.channels();
  if (from == to) {
    std::memcpy(out, frame.row(y), frame.row_bytes());
    return;
  }
  with_sample_type(format.type, [&]<class Sample>(Sample) {
    for (int c = 0; c < to; ++c) {
      const int source_channel = format.alpha && c == to - 1 ? from - 1 : from < 3 ? 0 : c;
      const Sample* source = frame.row<Sample>(y) + source_channel;
      Sample* target = reinterpret_cast<Sample*>(out) + c;
      for (int x = 0, width = frame.size.width; x < width; ++x) target[x * to] = source[x * from];
    }
  });
}

Frame repacked(const Frame& frame, const PixelFormat& format) {
  if (frame.format == format && std::size_t(frame.planes[0].stride) == frame.row_bytes()) return frame;
  Frame result = Frame::allocate(frame.size, format);
  for (int y = 0; y < frame.size.height; ++y) copy_row(frame, y, format, result.row(y));
  return result;
}

void unpremultiply(const Frame& frame) {
  if (!frame.format.alpha) return;
  const int colours = frame.format.channels() - 1;
  with_sample_type(frame.format.type, [&]<class Sample>(Sample) {
    for (int y = 0; y < frame.size.height; ++y) {
      Sample* pixel = frame.row<Sample>(y);
      for (int x = 0; x < frame.size.width; ++x, pixel += colours + 1) {
        const Sample alpha = pixel[colours];
        for (int c = 0; c < colours && alpha > 0; ++c) {
          if constexpr (std::is_integral_v<Sample>) {
            constexpr std::uint32_t white = std::numeric_limits<Sample>::max();
            pixel[c] = std::min(white, (pixel[c] * white + alpha / 2) / alpha);
          } else {
            pixel[c] /= alpha;
          }
        }
      }
    }
  });
}

}  // namespace halation
