#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/wide_kernel.h"
#include "nodes/node.h"

namespace halation {
namespace {

std::vector<double> step_weights(int steps, double sigma, bool center) {
  const auto exponent = [&](int i) {
    return sigma == 0 ? 0 : -0.5 * (i * i) / (steps * sigma * steps * sigma);
  };
  // Without the centre only ratios count, and scaling the first to 1 keeps a tiny sigma from vanishing.
  const double first = center ? 0 : exponent(1);
  std::vector<double> weights;
  for (int i = 1; i <= steps; ++i) weights.push_back(exp(Value(exponent(i) - first)).constant());
  return weights;
}

double widest_gap(std::vector<double> degrees) {
  std::sort(degrees.begin(), degrees.end());
  double widest = degrees.front() + 360 - degrees.back();
  for (std::size_t i = 1; i < degrees.size(); ++i) widest = std::max(widest, degrees[i] - degrees[i - 1]);
  return widest;
}

Picture lower(NodeContext& node) {
  const double radius = node.number("radius");
  const int directions = node.integer("directions");
  const int steps = node.integer("steps");
  const double angle = node.number("angle");
  const double angle_step = node.is_set("angle_step") ? node.number("angle_step") : 360.0 / directions;
  const bool center = node.flag("center");
  const bool draft = node.flag("draft");
  if (radius == 0) return node.input;

  const std::vector<double> weights = step_weights(steps, node.number("sigma"), center);
  const double total = directions * std::accumulate(weights.begin(), weights.end(), 0.0) + (center ? 1 : 0);
  std::vector<Probe> probes;
  if (center) probes.push_back({0, 0, static_cast<float>(1 / total)});
  std::vector<double> bearings;
  for (int d = 0; d < directions; ++d) {
    const double turns = (angle + d * angle_step) / 360;
    const double degrees = bearings.emplace_back(360 * (turns - std::floor(turns)));
    const double dx = cos_degrees(degrees).constant() * radius / steps;
    const double dy = sin_degrees(degrees).constant() * radius / steps;
    for (int i = 1; i <= steps; ++i)
      probes.push_back({float(dx * i), float(dy * i), float(weights[i - 1] / total)});
  }

  // Spokes or rings that can be told apart need their real taps.
  const double heaviest_ring = directions * weights.front() / total;
  if (widest_gap(bearings) <= 6.1 && (heaviest_ring <= 1 / 24.0 || radius / steps <= 1.5)) {
    const WideKernel kernel(std::move(probes), !draft);
    return blurred(
        node.graph, node.input, [&](const Channel& channel) { return kernel.apply(node.graph, channel); },
        draft);
  }
  const std::vector<Tap> taps = taps_of(probes);
  return blurred(
      node.graph, node.input,
      [&](const Channel& channel) { return convolve(node.graph, channel, taps, node.size); }, draft);
}

}  // namespace

NodeType radial_blur_node() {
  return {"radial_blur",
          "Averages samples along spokes around each pixel. Few spokes show as a star.",
          {
              param::length("radius", "64", 2048, "Length of the spokes."),
              param::integer("directions", "64", 1, 256, "Number of spokes."),
              param::integer("steps", "32", 1, 128, "Samples on each spoke."),
              param::number("sigma", "0", 0, 100,
                            "Gaussian falloff along a spoke, as a share of its length; 0 weighs all alike."),
              param::flag("center", true, "Count the pixel itself as one sample."),
              param::angle("angle", "0", "Direction of the first spoke, in degrees from +x toward +y."),
              param::angle("angle_step", "", "Degrees between spokes; 360 / directions unless given."),
              param::flag("draft", false,
                          "Up to twice as fast. With many spokes, thin lines can be off by 2%; with few, by "
                          "a third of a level."),
          },
          lower};
}

}  // namespace halation
