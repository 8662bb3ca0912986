#include <algorithm>
#include <cmath>

#include "engine/stencil.h"
#include "nodes/node.h"

namespace halation {
namespace {

constexpr double longest_piece = 20;
constexpr int copies = 4;
constexpr int probes_per_pixel = 4;

/// Equal probes in the middles of `count` equal parts of a line.
std::vector<Probe> line(double dx, double dy, double length, int count) {
  std::vector<Probe> probes;
  for (int i = 0; i < count; ++i) {
    const double along = length * ((i + 0.5) / count - 0.5);
    probes.push_back({float(dx * along), float(dy * along), 1 / float(count)});
  }
  return probes;
}

Picture lower(NodeContext& node) {
  const double length = node.number("length");
  const double degrees = std::fmod(node.number("angle"), 360);
  if (length == 0) return node.input;
  const double dx = cos_degrees(degrees).constant();
  const double dy = sin_degrees(degrees).constant();

  // A long smear is a short one, then copies of that laid end to end, then copies of those.
  std::vector<std::vector<Probe>> passes;
  double piece = length;
  for (; piece > longest_piece; piece /= copies) passes.push_back(line(dx, dy, piece, copies));
  passes.push_back(line(dx, dy, piece, static_cast<int>(std::ceil(piece * probes_per_pixel))));
  std::reverse(passes.begin(), passes.end());

  // Until the last pass the picture grows a margin, so that later passes see what lay beyond its edge.
  std::vector<std::pair<std::vector<Tap>, Size>> stencils;
  int margin_x = 0;
  int margin_y = 0;
  for (std::vector<Probe>& probes : passes) {
    const bool is_last = &probes == &passes.back();
    const auto grow = [&](int margin, float reach) {
      return is_last ? -margin : int(std::ceil(std::abs(reach)));
    };
    const int grow_x = grow(margin_x, probes.front().dx);
    const int grow_y = grow(margin_y, probes.front().dy);
    for (Probe& probe : probes) probe = {probe.dx - float(grow_x), probe.dy - float(grow_y), probe.weight};
    margin_x += grow_x;
    margin_y += grow_y;
    stencils.emplace_back(taps_of(probes),
                          Size{node.size.width + 2 * margin_x, node.size.height + 2 * margin_y});
  }
  return blurred(node.graph, node.input, [&](Channel channel) {
    for (const auto& [taps, size] : stencils) channel = convolve(node.graph, channel, taps, size);
    return channel;
  });
}

}  // namespace

NodeType directional_blur_node() {
  return {"directional_blur",
          "An even smear along one line, centred on each pixel.",
          {
              param::length("length", "16", 4096, "Length of the smear."),
              param::angle("angle", "0", "Its direction, in degrees from +x toward +y."),
          },
          lower};
}

}  // namespace halation
