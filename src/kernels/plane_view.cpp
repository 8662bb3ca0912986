#include "kernels/plane_view.h"

#include <array>
#include <cstring>

namespace halation {
namespace {

template <class Sample>
void repeat(Sample* row, int width, int reach) {
  constexpr int group = 16 / sizeof(Sample);
  std::array<Sample, group> first;
  std::array<Sample, group> last;
  first.fill(row[0]);
  last.fill(row[width - 1]);
  for (int i = 0; i < reach; i += group) {
    std::memcpy(row - i - group, first.data(), sizeof first);
    std::memcpy(row + width + i, last.data(), sizeof last);
  }
}

}  // namespace

void PlaneView::repeat_edges(int y, int reach) const {
  if (precision == Precision::floats) return repeat(row(y), size.width, reach);
  repeat(reinterpret_cast<std::int16_t*>(row(y)), size.width, reach);
}

void PlaneView::prefetch(int y) const {
  const auto* const start = reinterpret_cast<const std::byte*>(row(y));
  for (int i = -64; i < size.width * sample_bytes(precision) + 64; i += 64) {
    __builtin_prefetch(start + i, 0, 2);
    asm volatile("");  // GCC drops a loop that does nothing else.
  }
}

}  // namespace halation
