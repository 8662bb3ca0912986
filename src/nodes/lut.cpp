#include "nodes/cube_lut.h"
#include "nodes/node.h"

namespace halation {
namespace {

/// The cell that a channel falls in, and how far through it.
std::pair<Value, Value> locate(const CubeLut::Grid& grid, int channel, Value value) {
  const double scale = 1 / (grid.high[channel] - grid.low[channel]);
  const Value position = saturate(value * scale - grid.low[channel] * scale) * (grid.points - 1);
  const Value cell = min(floor(position), grid.points - 2);
  return {cell, position - cell};
}

Color through_curves(Graph& graph, const CubeLut::Grid& grid, const Color& rgb) {
  const auto curve = [&](int c) {
    const auto [cell, share] = locate(grid, c, rgb[c]);
    const Value below = graph.look_up(grid.channels[c], cell);
    return mix(below, graph.look_up(grid.channels[c], cell + 1), share);
  };
  return {curve(0), curve(1), curve(2)};
}

/// Tetrahedral interpolation: from the cell's first corner to its last, along the axes in falling order of
/// share.
Color through_cube(Graph& graph, const CubeLut::Grid& grid, const Color& rgb) {
  const auto [red, r] = locate(grid, 0, rgb.r);
  const auto [green, g] = locate(grid, 1, rgb.g);
  const auto [blue, b] = locate(grid, 2, rgb.b);
  const Value row = grid.points;
  const Value slice = row * row;
  const Value most = max(max(r, g), b);
  const Value least = min(min(r, g), b);
  const Value middle = r + g + b - most - least;
  const Value first = blue * slice + (green * row + red);
  const Value last = first + (1 + row + slice);
  const Value second = first + select(equal(r, most), 1, select(equal(g, most), row, slice));
  const Value third = last - select(equal(b, least), slice, select(equal(g, least), row, 1));
  const std::pair<Value, Value> corners[] = {
      {first, 1 - most}, {second, most - middle}, {third, middle - least}, {last, least}};
  const auto channel = [&](int c) {
    Value sum = 0;
    for (const auto& [index, weight] : corners) sum = graph.look_up(grid.channels[c], index) * weight + sum;
    return sum;
  };
  return {channel(0), channel(1), channel(2)};
}

Picture lower(NodeContext& node) {
  if (!node.is_set("file")) node.fail("file", "no table is named. Give one, as in lut:file=grade.cube.");
  const CubeLut& lut = node.lut("file");
  Color rgb = node.input.rgb;
  if (lut.curves) rgb = through_curves(node.graph, *lut.curves, rgb);
  if (lut.cube) rgb = through_cube(node.graph, *lut.cube, rgb);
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
