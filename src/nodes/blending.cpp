#include "nodes/blending.h"

namespace halation {
namespace {

/// `part` over `whole`, and 0 where there is no whole.
Value fraction(Value part, Value whole) { return part / max(whole, 1e-12); }

Value blend_channel(const std::string& mode, Value below, Value above) {
  if (mode == "subtract") return below - above;
  if (mode == "multiply") return below * above;
  if (mode == "screen") return below + above - below * above;
  if (mode == "overlay") return select(below <= 0.5, below * above * 2, 1 - (1 - below) * (1 - above) * 2);
  if (mode == "soft_light") return (1 - above * 2) * square(below) + above * below * 2;
  if (mode == "darken") return min(below, above);
  if (mode == "lighten") return max(below, above);
  if (mode == "difference") return abs(below - above);
  return above;
}

}  // namespace

Picture mixed(const Picture& from, const Picture& to, Value share) {
  if (share.is(0) || share.is(1)) return share.is(0) ? from : to;
  const Value alpha = mix(from.alpha, to.alpha, share);
  const Value weight = from.alpha == to.alpha ? share : fraction(to.alpha * share, alpha);
  return {from.size, mix(from.rgb, to.rgb, weight), alpha};
}

Picture with_light(const Picture& picture, const Color& light) {
  if (picture.alpha.is(1)) return picture.with(picture.rgb + light);
  const Value alpha = mix(picture.alpha, 1, saturate(brightest(light)));
  return {picture.size, (picture.rgb * picture.alpha + light) * fraction(1, alpha), alpha};
}

Picture split_view(const Canvas& canvas, const Picture& left, const Picture& right, Value position,
                   Value divider) {
  if (position.is(0)) return right;
  const Value is_left = canvas.u() <= position;
  const Value is_right = max(canvas.u() >= position + divider, position <= 0);
  return {right.size, select(is_left, left.rgb, right.rgb * is_right),
          select(is_left, left.alpha, select(is_right, right.alpha, 1))};
}

Parameter opacity_parameter() { return param::number("opacity", "1", 0, 1, "Strength of the layer."); }

Parameter mask_parameter() {
  return param::picture("mask", "",
                        "Limits the layer by its red channel; an id pass limits it to marked objects.");
}

Value layer_strength(NodeContext& node) {
  const Value mask = node.is_set("mask") ? saturate(node.picture("mask").rgb.r) : 1;
  return mask * node.value("opacity");
}

Parameter blend_mode_parameter() {
  return param::choice(
      "mode", "alpha add cutout multiply screen overlay soft_light darken lighten difference subtract",
      "How the layer combines with what is below. cutout makes its alpha all or nothing.");
}

Parameter cutoff_parameter() {
  return param::number("cutoff", "0.5", 0, 1, "The least alpha that cutout keeps.");
}

Picture blend_layer(NodeContext& node, const Picture& layer) {
  const std::string mode = node.word("mode");
  const Picture& below = node.input;
  const Value cover = mode == "cutout" ? layer.alpha >= node.value("cutoff") : layer.alpha;
  const Value share = cover * layer_strength(node);
  if (mode == "add") return with_light(below, layer.rgb * share);
  const Color blended =
      each([&](Value b, Value a) { return blend_channel(mode, b, a); }, below.rgb, layer.rgb);
  // Only a plain layer covers what was transparent; the other modes just recolour.
  return mode == "alpha" || mode == "cutout" ? mixed(below, {below.size, blended}, share)
                                             : below.with(mix(below.rgb, blended, share));
}

}  // namespace halation
