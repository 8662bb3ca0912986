#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Color x = max(to_linear(node.input.rgb) * exp2(node.value("exposure")), 0);
  const Color mapped = node.word("curve") == "aces" ? x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14)
                                                    : x * (x / square(node.value("white")) + 1) / (x + 1);
  return node.input.with(to_display(saturate(mapped)));
}

}  // namespace

NodeType tone_map_node() {
  return {
      "tone_map",
      "Brings values above white into range, in linear light.",
      {
          param::choice("curve", "aces reinhard",
                        "aces: Krzysztof Narkowicz's filmic fit. reinhard: gentle, reaching 1 at `white`."),
          param::number("exposure", "0", -16, 16, "Stops, before the curve."),
          param::number("white", "4", 0.1, 10000, "The linear value that becomes white (reinhard)."),
      },
      lower};
}

}  // namespace halation
