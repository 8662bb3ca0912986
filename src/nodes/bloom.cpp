#include <algorithm>
#include <cmath>

#include "engine/pyramid.h"
#include "nodes/blending.h"
#include "nodes/node.h"

namespace halation {
namespace {

constexpr double octaves = 5;

/// The weights of the levels from half size down. They follow the radius smoothly, so the glow has one shape
/// at any resolution and does not jump when animated.
std::vector<double> level_weights(double radius, double falloff) {
  // A level blurs by about 1.2 of its own pixels.
  const double top = log2(Value(std::max(radius / 1.2, 1.0))).constant();
  std::vector<double> weights(std::max(1, static_cast<int>(std::ceil(top))));
  double total = 0;
  for (int octave = 0; octave <= octaves; ++octave) {
    const double weight = pow(Value(falloff), octave).constant();
    const double level = std::clamp(top - octaves + octave, 1.0, double(weights.size()));
    const auto lower = static_cast<std::size_t>(level);
    weights[lower - 1] += weight * (double(lower) + 1 - level);
    if (lower < weights.size()) weights[lower] += weight * (level - double(lower));
    total += weight;
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

/// What exceeds the threshold, with white giving 1 at the default. Above white it grows with the square, as
/// linear light roughly does.
Color bright_parts(const Color& lit, Value threshold, Value knee) {
  const Value width = max(knee, 1e-4);
  const Value rise = saturate(brightest(lit) * (0.5 / width) + (width - threshold) * (0.5 / width));
  return each([&](Value channel) { return square(channel * rise); }, lit);
}

Value glow_below(Graph& graph, const Channel& channel, std::span<const double> weights) {
  if (weights.empty()) return 0;
  const Channel half = halved(graph, channel);
  const Value wider = glow_below(graph, half, weights.subspan(1));
  // Smoothing each level hides its grid.
  const auto smooth = [](int size) {
    return AxisMap::convolution(size, {0.0625F, 0.25F, 0.375F, 0.25F, 0.0625F});
  };
  const Value own = resample(graph, half, smooth(half.size.width), smooth(half.size.height)).value;
  return doubled(graph, {own * weights.front() + wider, half.size}, channel.size).value;
}

Picture lower(NodeContext& node) {
  const Color lit = node.input.rgb * node.input.alpha;
  const double radius = node.number("radius");
  const Color strength = node.color("tint") * node.value("intensity");
  Color glow;
  if (node.word("mode") == "gaussian") {
    glow = pow(gaussian_blurred(node.graph, {node.size, max(lit, 0)}, radius / 4).rgb, node.value("power"));
  } else {
    const std::vector<double> weights = level_weights(radius, node.number("falloff"));
    const Color bright = bright_parts(lit, node.value("threshold"), node.value("knee"));
    glow = each([&](Value value) { return glow_below(node.graph, {value, node.size}, weights); }, bright);
  }
  glow = glow * strength;
  return node.flag("glow_only") ? Picture{node.size, glow} : with_light(node.input, glow);
}

}  // namespace

NodeType bloom_node() {
  return {
      "bloom",
      "Bright parts glow.",
      {
          param::choice("mode", "pyramid gaussian",
                        "pyramid: a chain of half-size levels, for a bright core in a wide haze. gaussian: "
                        "one blur raised to a power."),
          param::number("intensity", "0.7", 0, 32, "Strength of the glow."),
          param::length("radius", "96", 2048, "Size of the widest glow."),
          param::number("threshold", "0.7", 0, 64,
                        "Brightness at which glow begins, with white at 1 (pyramid)."),
          param::number("knee", "0.3", 0, 8, "How softly it begins (pyramid)."),
          param::number("falloff", "0.85", 0.05, 1, "Weight of each level against the one before (pyramid)."),
          param::number("power", "3", 0.1, 16, "Exponent of the blurred picture (gaussian)."),
          param::color("tint", "1,1,1", "Multiplies the glow."),
          param::flag("glow_only", false, "Give the glow alone, to work on further."),
      },
      lower};
}

}  // namespace halation
