#include <algorithm>

#include "engine/noise.h"
#include "nodes/blending.h"
#include "nodes/node.h"

namespace halation {
namespace {

/// Computed on one coarse grid whatever the frame's size, so it is cheap and looks the same at all of them.
Value drifting_clouds(NodeContext& node) {
  constexpr int rows = 135;
  const Size grid = {std::clamp(rows * node.size.width / node.size.height, 1, 4096), rows};
  const Value x = node.graph.x() * (2.5 / rows) + node.graph.time() * 0.04;
  const Value mask = smoothstep(0.42, 0.78, cloud_noise(x, node.graph.y() * (6.0 / rows), node.key, 4));
  return fitted(node.graph, {grid, mask}, node.size).rgb.r;
}

Picture lower(NodeContext& node) {
  const Value depth = node.picture("depth").rgb.r;
  const Value start = node.value("start");
  const Value span = max(node.value("end") - start, 1e-6);
  const auto thickness = [&](Value distance) { return saturate((distance - start) / span); };

  Color background = node.color("color");
  if (node.word("to") == "sky") {
    const std::optional<Picture> sky = node.optional_picture("sky");
    background = sky ? sky->rgb : mix(node.color("zenith"), background, smoothstep(0, 0.6, node.v()));
  }
  const Picture far = mixed(node.input, {node.size, background}, thickness(depth) * node.value("density"));

  const std::optional<Picture> clouds = node.optional_picture("clouds");
  const Value mask = clouds ? clouds->rgb.r * clouds->alpha : drifting_clouds(node);
  const Value cover = thickness(depth * node.value("cloud_depth")) * mask * node.value("cloud_density");
  return mixed(far, {node.size, node.color("cloud_color")}, cover);
}

}  // namespace

NodeType fog_node() {
  return {"fog",
          "Fades the distance into the sky or a colour, behind a nearer layer of cloud.",
          {
              param::picture("depth", "depth", "Distance from the camera."),
              param::number("start", "5", 0, 1e9, "Distance at which fog begins."),
              param::number("end", "80", 0, 1e9, "Distance at which it is complete."),
              param::number("density", "1", 0, 1, "How much complete fog covers."),
              param::choice("to", "sky color", "What the distance fades into."),
              param::color("color", "0.8,0.84,0.92",
                           "The solid colour, and the horizon when there is no sky pass."),
              param::color("zenith", "0.42,0.58,0.86", "The top of the sky when there is no sky pass."),
              param::picture("sky", "sky", "The skybox rendered alone."),
              param::number("cloud_density", "0", 0, 1, "Strength of the near layer."),
              param::number("cloud_depth", "2", 1, 100,
                            "Multiplies depth for the near layer, bringing it closer."),
              param::color("cloud_color", "1,0.97,0.95", "Colour of the near layer."),
              param::picture("clouds", "clouds", "Mask of the near layer; drifting noise unless given."),
          },
          lower};
}

}  // namespace halation
