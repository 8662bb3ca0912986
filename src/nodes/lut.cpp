#include <tuple>

#include "kernels/cube.h"
#include "nodes/cube_lut.h"
#include "nodes/node.h"

namespace halation {
namespace {

/// What a channel is multiplied by, and then offset by, to give its position among the points.
std::pair<double, double> placement(const CubeLut::Grid& grid, int channel) {
  const double scale = (grid.points - 1) / (grid.high[channel] - grid.low[channel]);
  return {scale, -grid.low[channel] * scale};
}

Color through_curves(Graph& graph, const CubeLut::Grid& grid, const Color& rgb) {
  const auto curve = [&](int c) {
    const auto [scale, offset] = placement(grid, c);
    const Value position = clamp(rgb[c] * scale + offset, 0, grid.points - 1);
    const Value cell = min(floor(position), grid.points - 2);
    const Value below = graph.look_up(grid.entries, cell * 4 + c);
    return mix(below, graph.look_up(grid.entries, cell * 4 + (4 + c)), position - cell);
  };
  return {curve(0), curve(1), curve(2)};
}

class CubeStage final : public Stage {
 public:
  CubeStage(Graph& graph, const CubeLut::Grid& grid, const Color& rgb, Size of)
      : cube_{grid.entries.view().data, grid.points} {
    size = of;
    cost = 60;
    for (int c = 0; c < 3; ++c) {
      inputs.push_back({graph.store(rgb[c], size)});
      std::tie(cube_.scale[c], cube_.offset[c]) = placement(grid, c);
    }
  }

  void run(const StageContext& context, int y) const override {
    const auto in = [&](int c) { return context.planes[inputs[c].plane].row(y); };
    const auto out = [&](int c) { return context.planes[outputs[c]].row(y); };
    look_up_cube(cube_, {in(0), in(1), in(2)}, {out(0), out(1), out(2)}, size.width);
  }

  std::string describe() const override { return "3D table"; }

 private:
  ColorCube cube_;
};

Picture lower(NodeContext& node) {
  if (!node.is_set("file")) node.fail("file", "no table is named. Give one, as in lut:file=grade.cube.");
  const CubeLut& lut = node.lut("file");
  Color rgb = node.input.rgb;
  if (lut.curves) rgb = through_curves(node.graph, *lut.curves, rgb);
  if (lut.cube) {
    const PlaneId first =
        node.graph.add_stage(std::make_unique<CubeStage>(node.graph, *lut.cube, rgb, node.size), 3);
    rgb = {node.graph.read(first), node.graph.read(first + 1), node.graph.read(first + 2)};
  }
  return node.input.with(mix(node.input.rgb, rgb, node.value("amount")));
}

}  // namespace

NodeType lut_node() {
  return {"lut",
          "Applies a .cube look-up table: 1D, 3D, or a 1D shaper and then 3D.",
          {
              param::file("file", "", "The .cube file."),
              param::number("amount", "1", 0, 1, "How much of the result is used."),
          },
          lower};
}

}  // namespace halation
