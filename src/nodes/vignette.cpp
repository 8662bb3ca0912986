#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Value wave = abs(cos(node.value("phase") + node.graph.time() * node.value("flicker_speed") / 2));
  const Value reach = node.value("reach") + wave * node.value("flicker");
  const Value distance = sqrt(square(node.u() - 0.5) + square(node.v() - 0.5));
  Color light = pow(saturate(reach - distance), node.value("power"));
  if (const std::optional<Picture> texture = node.optional_picture("texture")) light = light * texture->rgb;
  return node.input.with(mix(node.color("color"), node.input.rgb, light));
}

}  // namespace

NodeType vignette_node() {
  return {
      "vignette",
      "Darkens toward the corners, with a projector's flicker if wanted.",
      {
          param::number("reach", "1.25", 0, 4,
                        "Brightness is clamp(reach - distance from the centre in uv) to the power."),
          param::number("power", "1.5", 0, 32, "Steepness of the fade; 0 leaves only the texture."),
          param::color("color", "0,0,0", "What the corners fade into."),
          param::number("flicker", "0", 0, 1,
                        "Adds up to this much reach, by |cos(phase + time * flicker_speed / 2)|."),
          param::number("flicker_speed", "1", 0, 1000, "Speed of the flicker."),
          param::number("phase", "0", -1e9, 1e9, "Phase of the flicker, in radians."),
          param::picture("texture", "vignette", "Stretched over the frame and multiplied in, when given."),
      },
      lower};
}

}  // namespace halation
