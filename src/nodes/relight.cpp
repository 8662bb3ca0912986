#include "nodes/node.h"

namespace halation {
namespace {

Color unit(const Color& vector) { return vector * (1 / max(sqrt(dot(vector, vector)), 1e-12)); }

Picture lower(NodeContext& node) {
  const Color raw_normal = node.picture("normal").rgb;
  const Color normal = unit(raw_normal);
  const Color albedo = to_linear(saturate(node.optional_picture("albedo").value_or(node.input).rgb));
  const auto material = [&](const char* map, const char* number) {
    const std::optional<Picture> picture = node.optional_picture(map);
    return picture ? saturate(picture->rgb.r) : node.value(number);
  };
  const Value alpha_squared = pow(max(material("roughness_map", "roughness"), 0.045), 4);
  const Value metalness = material("metalness_map", "metalness");

  const Color light = unit(node.color("light"));
  const Color view = unit(node.color("view"));
  const Color halfway = unit(light + view);
  const Value lit = saturate(dot(normal, light));
  const Value seen = max(dot(normal, view), 1e-3);
  // GGX, Smith's height-correlated visibility and Schlick's Fresnel, times pi so that intensity 1 means
  // white.
  const Value facets =
      alpha_squared / square(square(saturate(dot(normal, halfway))) * (alpha_squared - 1) + 1);
  const auto slope = [&](Value cosine) { return sqrt(square(cosine) * (1 - alpha_squared) + alpha_squared); };
  const Value lit_slope = slope(lit);
  const Value visibility = 0.5 / (lit * slope(seen) + seen * lit_slope);
  const Color fresnel = mix(mix(Color(0.04), albedo, metalness), 1, pow(1 - saturate(dot(view, halfway)), 5));
  const Color reflected = albedo * (1 - metalness) * (1 - fresnel) + fresnel * (facets * visibility);

  const Color direct = reflected * (to_linear(node.color("color")) * node.value("intensity") * lit);
  const Color shaded = to_display(direct + albedo * to_linear(node.color("ambient")));
  return node.input.with(select(dot(raw_normal, raw_normal) > 0.25, shaded, node.input.rgb));
}

}  // namespace

NodeType relight_node() {
  return {"relight",
          "The screen-space counterpart of a PBR material: lights the frame again from its passes, with one "
          "GGX light.",
          {
              param::picture("normal", "normal", "Surface normals. Where one is zero, the input stays."),
              param::picture("albedo", "albedo", "Base colour; the input unless given."),
              param::picture("roughness_map", "roughness", "Roughness, in place of the number when given."),
              param::picture("metalness_map", "metalness", "Metalness, likewise."),
              param::number("roughness", "0.5", 0, 1, "Roughness without a map."),
              param::number("metalness", "0", 0, 1, "Metalness without a map."),
              param::direction("light", "-0.5,0.6,0.6", "Direction toward the light, in the normals' space."),
              param::direction("view", "0,0,1", "Direction toward the camera, likewise."),
              param::color("color", "1,0.95,0.85", "Colour of the light."),
              param::number("intensity", "1", 0, 100,
                            "At 1, a white matte surface that faces the light is white."),
              param::color("ambient", "0.3,0.33,0.4", "Light from all around."),
          },
          lower};
}

}  // namespace halation
