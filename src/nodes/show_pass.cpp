#include <fmt/core.h>
#include <algorithm>

#include "nodes/node.h"
#include "nodes/objects.h"

namespace halation {
namespace {

struct Range {
  /// Depth passes mark empty space with at least this.
  static constexpr float background = 1e9;
  float lowest = background;
  float highest = -background;
  bool has_background = false;

  std::string describe(const std::string& pass) const {
    if (lowest > highest) return has_background ? fmt::format("the {} pass is all background.", pass) : "";
    return fmt::format("the {} pass runs from {:.5g} to {:.5g}{}.", pass, lowest, highest,
                       has_background ? ", plus background" : "");
  }
};

/// Copies a plane and notes its range.
class RangeMeter final : public Stage {
 public:
  RangeMeter(PlaneId plane, Size of) {
    size = of;
    inputs = {{plane}};
    serial = true;
  }

  void run(const StageContext& context, int y) const override {
    const std::span row(context.planes[inputs[0].plane].row(y), size.width);
    std::copy(row.begin(), row.end(), context.planes[outputs[0]].row(y));
    Range seen = *range;
    for (const float value : row) {
      if (value >= Range::background) {
        seen.has_background = true;
      } else {
        seen.lowest = std::min(seen.lowest, value);
        seen.highest = std::max(seen.highest, value);
      }
    }
    *range = seen;
  }

  std::string describe() const override { return "range meter"; }

  std::shared_ptr<Range> range = std::make_shared<Range>();
};

Picture lower(NodeContext& node) {
  Picture pass = node.picture("pass");
  const std::string name = node.word("pass");
  auto meter = std::make_unique<RangeMeter>(node.graph.store(pass.rgb.r, node.size), node.size);
  node.report([name, range = meter->range] { return range->describe(name); });
  const bool is_grey = pass.rgb == Color(pass.rgb.r);
  const Value first = node.graph.read(node.graph.add_stage(std::move(meter)));
  const Color rgb = is_grey ? first : Color(first, pass.rgb.g, pass.rgb.b);

  std::string style = node.word("as");
  if (style == "auto") {
    style = name.ends_with("depth") ? "distance"
            : name == "id"          ? "ids"
            : name == "normal"      ? "normals"
                                    : "color";
  }
  if (style == "ids") return {node.size, color_of_id(node, first) * (first > 0)};
  if (style == "normals") return {node.size, rgb * 0.5 + 0.5};
  if (style == "color") return pass.with(rgb);
  const Value octave = log2(max(first, 1e-12));
  const Value far = log2(node.value("far"));
  const Value nearness = saturate((far - octave) / (far - log2(node.value("near"))));
  return {node.size,
          Color(nearness) * select(mod(floor(octave), 2), Color(1, 0.94, 0.86), Color(0.86, 0.94, 1))};
}

}  // namespace

NodeType show_pass_node() {
  return {"show_pass",
          "Shows a pass as Halation understands it, and reports its range.",
          {
              param::picture("pass", "depth", "The pass."),
              param::choice("as", "auto distance ids normals color",
                            "How to draw it; auto goes by the pass's name. Distance runs from white to black "
                            "between near and far, with a stripe at every doubling."),
              param::number("near", "1", 0.000001, 1e9, "The distance drawn white."),
              param::number("far", "1000", 0.000001, 1e9, "The distance drawn black."),
              colors_parameter(),
          },
          lower};
}

}  // namespace halation
