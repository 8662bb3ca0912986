#include "engine/pyramid.h"

#include <cmath>

namespace halation {

AxisMap halving(int inputs) { return {(inputs + 1) / 2 + 2, 4, 2, {-3}, {0.125F, 0.375F, 0.375F, 0.125F}}; }

AxisMap doubling(int size) { return {size, 3, 1, {0, 0}, {0.25F, 0.75F, 0, 0, 0.75F, 0.25F}}; }

Channel halved(Graph& graph, const Channel& channel) {
  return filter_across(graph, filter_down(graph, channel, halving(channel.size.height)),
                       halving(channel.size.width));
}

Value doubled(Graph& graph, const Channel& half, Size size) {
  return filter_down(graph, filter_across(graph, half, doubling(size.width)), doubling(size.height)).value;
}

Value gaussian_blurred(Graph& graph, const Channel& channel, double sigma) {
  // Below this, what is left to do at half the resolution would not hide the coarser grid.
  constexpr double least_to_halve = 2.8;
  const Size size = channel.size;
  if (sigma < least_to_halve) {
    return resample(graph, channel, AxisMap::gaussian(size.width, sigma),
                    AxisMap::gaussian(size.height, sigma))
        .value;
  }
  const Channel half = halved(graph, channel);
  return doubled(graph, {gaussian_blurred(graph, half, std::sqrt(sigma * sigma - 1.5) / 2), half.size}, size);
}

}  // namespace halation
