#include "engine/noise.h"
#include "nodes/blending.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Value u = node.u() * node.value("tiles");
  const Value v = node.v() * node.value("tiles");
  Value grey;
  if (const std::optional<NamedPicture> map = node.find("map")) {
    grey = node.sample({map->picture, true}, u, v).rgb.r;
  } else {
    // Stretching the noise spreads it about evenly, so that coverage is about the share of the frame.
    const Value noise = cloud_noise(u * (6.0 * node.size.width / node.size.height), v * 6, node.key, 5);
    grey = smoothstep(0.2, 0.8, noise);
  }
  const std::optional<NamedPicture> texture = node.find("texture");
  const Picture stain =
      texture ? node.sample({texture->picture, true}, u, v) : Picture{node.size, node.color("color")};
  const Value softness = node.value("softness");
  const Value shown = saturate((node.value("coverage") * (1 + softness) - grey) / softness);
  return node.input.with(mix(node.input.rgb, stain.rgb, shown * stain.alpha * layer_strength(node)));
}

}  // namespace

NodeType splatter_node() {
  return {
      "splatter",
      "Stains spread over the frame as coverage rises: a grey map, thresholded, reveals a texture.",
      {
          param::number("coverage", "0.3", 0, 1, "The map is stained where it is darker than this."),
          param::number("softness", "0.02", 0.0001, 1, "Width of a stain's edge, in the map's values."),
          param::picture("map", "splatter", "The grey map, which repeats; seeded noise unless given."),
          param::picture("texture", "texture",
                         "What the stains show, which repeats; plain colour unless given."),
          param::color("color", "0.45,0.02,0.04", "The stains' colour without a texture."),
          param::number("tiles", "1", 0.001, 1000, "Repeats of the map and the texture across the frame."),
          opacity_parameter(),
          mask_parameter(),
      },
      lower};
}

}  // namespace halation
