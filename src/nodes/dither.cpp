#include "nodes/error_diffusion.h"
#include "nodes/node.h"
#include "nodes/palette.h"
#include "nodes/threshold_matrix.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  Graph& graph = node.graph;
  const std::string matrix = node.word("matrix");
  const int levels = node.is_set("levels") ? node.integer("levels") : 1 << node.integer("bits");
  const Palette* const palette = node.is_set("palette") ? &node.palette("palette") : nullptr;
  const Color rgb = saturate(node.input.rgb);
  if (matrix == "floyd_steinberg") {
    return node.input.with(diffused(graph, node.input.with(rgb), levels, palette, node.number("strength")));
  }

  const Table& thresholds = threshold_matrix(matrix);
  const Value side = sqrt(Value(thresholds.view().size.width));
  const Value cell = node.is_set("size") ? max(round(node.value("size")), 1) : 1;
  const auto wrapped = [&](Value position) { return mod(floor(position / cell), side); };
  const Value pattern =
      graph.look_up(thresholds, wrapped(graph.y()) * side + wrapped(graph.x())) * node.value("strength");
  if (palette != nullptr) return node.input.with(palette->nearest(graph, rgb + pattern * palette->spacing()));

  const int steps = levels - 1;
  const auto reduce = [&](Value v) {
    // The console adds its pattern to 8-bit values and drops the low bits.
    const Value level =
        matrix == "psx" ? round(v * 255) * (levels / 256.0) + pattern : v * steps + (pattern + 0.5);
    return saturate(floor(level) / steps);
  };
  return node.input.with(each(reduce, rgb));
}

}  // namespace

NodeType dither_node() {
  return {
      "dither",
      "Reduces to fewer levels or to a palette, trading the error for a pattern.",
      {
          param::choice(
              "matrix", "bayer4 bayer2 bayer8 bayer16 blue_noise floyd_steinberg psx",
              "The pattern. psx is the PlayStation's, exactly; floyd_steinberg diffuses the error."),
          param::integer("bits", "3", 1, 8, "Bits for each channel."),
          param::integer("levels", "", 2, 256, "Levels for each channel, in place of bits."),
          palette_parameter(),
          param::number("strength", "1", 0, 4, "Scales the pattern; 0 leaves plain bands."),
          param::length("size", "", 256,
                        "Side of one cell of the pattern, rounded to whole pixels; one pixel unless given."),
      },
      lower};
}

}  // namespace halation
