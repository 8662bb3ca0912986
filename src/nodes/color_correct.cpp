#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  Color rgb = node.input.rgb;
  if (const Value stops = node.value("exposure"); !stops.is(0))
    rgb = to_display(to_linear(rgb) * exp2(stops));
  const Color lift = node.color("lift");
  rgb = pow(rgb * (node.color("gain") - lift) + lift, 1 / max(node.color("gamma"), 0.01));
  const Value contrast = node.value("contrast");
  rgb = rgb * contrast + (1 - contrast) * 0.5;
  return node.input.with(mix(luma(rgb), rgb, node.value("saturation")));
}

}  // namespace

NodeType color_correct_node() {
  return {"color_correct",
          "Exposure, then lift, gamma and gain, then contrast and saturation.",
          {
              param::number("exposure", "0", -16, 16, "Stops, in linear light."),
              param::color("lift", "0,0,0", "The colour that black becomes."),
              param::color("gamma", "1,1,1", "Above 1 brightens the midtones."),
              param::color("gain", "1,1,1", "The colour that white becomes."),
              param::number("contrast", "1", 0, 16, "Slope around mid grey."),
              param::number("saturation", "1", 0, 16, "0 is grey."),
          },
          lower};
}

}  // namespace halation
