#include "nodes/blocks.h"

#include <algorithm>

namespace halation {
namespace {

int blocks_in(int length, int side) { return (length + side - 1) / side; }

}  // namespace

Picture averaged_in_blocks(Graph& graph, const Picture& picture, int side) {
  if (side == 1) return picture;
  const auto boxes = [&](int length) {
    const int taps = std::min(side, length);
    return AxisMap{blocks_in(length, side), taps, side, {0}, std::vector(taps, 1 / float(taps))};
  };
  const AxisMap across = boxes(picture.size.width);
  const AxisMap down = boxes(picture.size.height);
  return filtered(picture, {across.size, down.size},
                  [&](const Channel& channel) { return resample(graph, channel, across, down).value; });
}

Picture enlarged_to_blocks(Graph& graph, const Picture& picture, Size size, int side) {
  if (side == 0)
    side = std::max(blocks_in(size.width, picture.size.width), blocks_in(size.height, picture.size.height));
  const auto repeats = [&](int length) {
    return AxisMap{length, 1, 1, std::vector<std::int32_t>(side), std::vector(side, 1.0F)};
  };
  const auto enlarge = [&](Value value) {
    return resample(graph, {value, picture.size}, repeats(size.width), repeats(size.height)).value;
  };
  return {size, each(enlarge, picture.rgb), enlarge(picture.alpha)};
}

}  // namespace halation
