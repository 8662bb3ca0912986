#include "engine/pyramid.h"

#include <cmath>

namespace halation {

AxisMap halving(int inputs) { return {(inputs + 1) / 2 + 2, 4, 2, {-3}, {0.125F, 0.375F, 0.375F, 0.125F}}; }

AxisMap doubling(int size, int times) {
  AxisMap map = {size, times == 1 ? 2 : 3, 1};
  for (int x = 0; x < 1 << times; ++x) {
    // Follow the pixel down the levels. It never draws on more than three neighbours.
    int first = x;
    std::array<float, 3> weights = {1, 0, 0};
    for (int level = 0; level < times; ++level) {
      std::array<float, 3> coarser{};
      for (int t = 0; t < 3; ++t) {
        const int left = (first + t + 1) / 2 - (first + 1) / 2;
        const float share = (first + t) % 2 == 0 ? 0.25F : 0.75F;
        coarser[left] += weights[t] * share;
        coarser[left + 1] += weights[t] * (1 - share);
      }
      weights = coarser;
      first = (first + 1) / 2;
    }
    map.first.push_back(first);
    map.weights.insert(map.weights.end(), weights.begin(), weights.begin() + map.taps);
  }
  return map;
}

Channel halved(Graph& graph, const Channel& channel) {
  return filter_across(graph, filter_down(graph, channel, halving(channel.size.height)),
                       halving(channel.size.width));
}

Channel doubled(Graph& graph, const Channel& half, Size size) {
  return filter_down(graph, filter_across(graph, half, doubling(size.width)), doubling(size.height));
}

double sigma_when_halved(double sigma) { return std::sqrt(sigma * sigma - 1.5) / 2; }

Channel gaussian_blurred(Graph& graph, const Channel& channel, double sigma) {
  const Size size = channel.size;
  if (sigma < least_sigma_to_halve) {
    return resample(graph, channel, AxisMap::gaussian(size.width, sigma),
                    AxisMap::gaussian(size.height, sigma));
  }
  const Channel half = halved(graph, channel);
  return doubled(graph, gaussian_blurred(graph, half, sigma_when_halved(sigma)), size);
}

}  // namespace halation
