#include "engine/axis_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/value.h"

namespace halation {
namespace {

void normalize(std::span<float> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (float& weight : weights) weight = static_cast<float>(weight / total);
}

/// The weight of an input pixel `distance` from the output's centre, where an output covers `footprint`
/// inputs.
double filter_weight(AxisMap::Filter filter, double distance, double footprint) {
  if (filter == AxisMap::Filter::area) {
    return std::max(0.0, std::min(distance + 0.5, footprint / 2) - std::max(distance - 0.5, -footprint / 2));
  }
  const double d = std::abs(distance) / std::max(footprint, 1.0);
  if (filter == AxisMap::Filter::bilinear) return std::max(0.0, 1 - d);
  // Catmull-Rom.
  return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? ((-0.5 * d + 2.5) * d - 4) * d + 2 : 0;
}

}  // namespace

AxisMap AxisMap::convolution(int size, std::vector<float> weights) {
  const int taps = static_cast<int>(weights.size());
  return {size, taps, 1, {-(taps / 2)}, std::move(weights)};
}

AxisMap AxisMap::gaussian(int size, double sigma) {
  if (sigma < 0.15) return identity(size);
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  std::vector<float> weights;
  for (int i = -radius; i <= radius; ++i)
    weights.push_back(exp(Value(-0.5 * i * i / (sigma * sigma))).constant());
  normalize(weights);
  return convolution(size, std::move(weights));
}

AxisMap AxisMap::at_positions(std::span<const float> positions, int inputs, bool nearest) {
  AxisMap map{static_cast<int>(positions.size()), nearest ? 1 : 2, 0};
  for (const float position : positions) {
    const float shifted = nearest ? position : position - 0.5F;
    const float at = shifted > 0 ? std::min(shifted, static_cast<float>(inputs - 1)) : 0;
    map.first.push_back(static_cast<int>(at));
    const float share = nearest ? 0 : at - std::floor(at);
    map.weights.push_back(1 - share);
    if (!nearest) map.weights.push_back(share);
  }
  return map;
}

AxisMap AxisMap::scaling(int inputs, int size, Filter filter) {
  if (inputs == size) return identity(size);
  const int repeats = std::gcd(inputs, size);
  const int period = size / repeats;
  AxisMap map{size, 1, inputs / repeats};
  if (filter == Filter::nearest) {
    for (std::int64_t i = 0; i < period; ++i)
      map.first.push_back(static_cast<int>((2 * i + 1) * inputs / (2 * size)));
    map.weights.assign(period, 1);
    return map;
  }
  const double footprint = double(inputs) / size;
  const double radius = filter == Filter::area
                            ? (footprint + 1) / 2
                            : (filter == Filter::bicubic ? 2 : 1) * std::max(footprint, 1.0);
  const auto center = [&](int i) { return (i + 0.5) * footprint - 0.5; };
  for (int i = 0; i < period; ++i) {
    map.first.push_back(static_cast<int>(std::floor(center(i) - radius + 1e-9)) + 1);
    map.taps = std::max(map.taps, static_cast<int>(std::ceil(center(i) + radius - 1e-9)) - map.first.back());
  }
  for (int i = 0; i < period; ++i) {
    for (int t = 0; t < map.taps; ++t) {
      map.weights.push_back(
          static_cast<float>(filter_weight(filter, map.first[i] + t - center(i), footprint)));
    }
    normalize(std::span(map.weights).last(map.taps));
  }
  return map;
}

}  // namespace halation
