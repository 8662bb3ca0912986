#include "engine/pyramid.h"
#include "nodes/blending.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Value depth = node.picture("depth").rgb.r;
  const double sigma = node.number("sigma");
  // Negative in front of the focus, as a thin lens has it.
  const Value defocus = (1 - node.value("focus") / max(depth, 1e-6)) * node.value("aperture");
  const Value blur = saturate(abs(defocus));
  const auto blurred = [&](Value value, double size) {
    return gaussian_blurred(node.graph, {value, node.size}, size).value;
  };
  // Weighing by the blur keeps sharp objects from bleeding into a soft background.
  const auto layer = [&](double size) {
    const Value weight = blur + 0.02;
    return filtered(node.input, node.size, [&](const Channel& channel) {
      return blurred(channel.value * weight, size) / blurred(weight, size);
    });
  };
  const Value foreground_spill = blurred(saturate(-defocus), sigma) * 2;
  // Half the blur at strength 1, and all of it at 2.
  const Value strength = max(blur, foreground_spill) * 2;
  const Picture half_way = mixed(node.input, layer(sigma / 2), saturate(strength));
  return mixed(half_way, layer(sigma), saturate(strength - 1));
}

}  // namespace

NodeType depth_of_field_node() {
  return {"depth_of_field",
          "Blurs what is nearer or farther than the plane of focus.",
          {
              param::picture("depth", "depth", "Distance from the camera."),
              param::number("focus", "10", 0.001, 1e9, "The distance that is sharp."),
              param::number("aperture", "1", 0, 100,
                            "How fast the blur grows; at 1 it is full at infinity and at half the focus."),
              param::length("sigma", "6", 512, "The strongest blur."),
          },
          lower};
}

}  // namespace halation
