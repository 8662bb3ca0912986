#include "kernels/beam.h"
#include "nodes/node.h"

namespace halation {
namespace {

/// Reads the red, green and blue light at the x and y positions.
class Beam final : public Stage {
 public:
  Beam(const BeamShape& shape, Size result, const std::vector<PlaneId>& planes) : shape_(shape) {
    size = result;
    cost = 200;
    for (std::size_t i = 0; i < planes.size(); ++i)
      inputs.push_back({planes[i], i < 3 ? beam_reach : 0, i < 3});
  }

  void run(const StageContext& context, int y) const override {
    const auto in = [&](int index) { return context.planes[inputs[index].plane]; };
    const auto out = [&](int index) { return context.planes[outputs[index]].row(y); };
    draw_beam(shape_, {in(0), in(1), in(2)}, in(3).row(y), in(4).row(y), {out(0), out(1), out(2)},
              size.width);
  }

  std::string describe() const override { return "scanline beam"; }

 private:
  BeamShape shape_;
};

/// What the mask multiplies each channel by. Every mask repeats in six columns and in two kinds of row.
Color phosphors(NodeContext& node) {
  const std::string mask = node.word("mask");
  if (mask == "none") return 1;
  const int width = node.integer("mask_width");
  const Value x = floor(node.graph.x() / width);
  const Value y = floor(node.graph.y() / width);
  const Value strength = node.value("mask_strength");
  const auto in_row = [&](int odd) {
    const Value lit = mask == "grille" || mask == "tv"
                          ? mod(x, 3)
                          : floor(mod(x + (3 * odd + (mask == "vga" ? 0 : 2)), 6) / 2);
    const auto signed_by = [&](Value bright) { return select(bright, 1 + strength, 1 - strength); };
    const Color colored = {signed_by(equal(lit, 0)), signed_by(equal(lit, 1)), signed_by(equal(lit, 2))};
    const Color gain = mix(luma(colored), colored, node.value("mask_color"));
    return mask == "tv" ? gain * signed_by(mod((mod(x, 6) < 3) + odd, 2)) : gain;
  };
  const Color odd_rows = in_row(1);
  return select(mod(mask == "vga" ? floor(y / 2) : y, 2), odd_rows, in_row(0));
}

Picture lower(NodeContext& node) {
  Graph& graph = node.graph;
  const double scale = node.number("scale");
  const Size size = node.is_set("like")
                        ? node.require("like").picture.size
                        : node.checked_size("scale", node.size.width * scale, node.size.height * scale);
  const Value a = graph.x() * (2.0 / size.width) - 1;
  const Value b = graph.y() * (2.0 / size.height) - 1;
  const Value bent_a = a * (square(b) * node.value("warp_x") + 1);
  const Value bent_b = b * (square(a) * node.value("warp_y") + 1);
  const Value x = bent_a * (node.size.width / 2.0) + node.size.width / 2.0;
  const Value y = bent_b * (node.size.height / 2.0) + node.size.height / 2.0;

  const BeamShape shape = {float(node.number("pixel_hardness")), float(node.number("scan_hardness")),
                           float(node.number("bloom"))};
  const Color light = to_linear(max(node.input.rgb, 0)) * node.value("brightness");
  const PlaneId beam = graph.add_stage(
      std::make_unique<Beam>(
          shape, size,
          std::vector{graph.store(light.r, node.size), graph.store(light.g, node.size),
                      graph.store(light.b, node.size), graph.store(x, size), graph.store(y, size)}),
      3);
  const Value outermost = max(abs(bent_a), abs(bent_b));
  const Value on_screen = node.flag("smooth_rim")
                              ? saturate(outermost * (size.height / -2.0) + (size.height / 2.0 + 0.5))
                              : outermost < 0.9998;
  const Color lit =
      Color(graph.read(beam), graph.read(beam + 1), graph.read(beam + 2)) * (phosphors(node) * on_screen);
  return {size, to_display(lit), sampled(graph, {node.size, node.input.alpha}, x, y, size).rgb.r};
}

}  // namespace

NodeType crt_node() {
  return {
      "crt",
      "Timothy Lottes' CRT: scanlines, a shadow mask, bloom and a curved screen. Each input pixel is one "
      "emulated pixel.",
      {
          param::number("scale", "4", 1, 64, "How many times larger the output is."),
          param::picture("like", "", "Take the size of this picture, in place of scale."),
          param::choice("mask", "stretched_vga grille tv vga none", "The pattern of phosphors."),
          param::integer("mask_width", "1", 1, 64,
                         "Output pixels to a phosphor. Colour needs 2 to survive 4:2:0 video."),
          param::number("mask_color", "1", 0, 1,
                        "1 gives coloured phosphors; 0 gives their brightness alone, which any video keeps."),
          param::number("mask_strength", "0.5", 0, 1,
                        "A lit channel is multiplied by 1 + this, the others by 1 - this."),
          param::number("warp_x", "0.031", 0, 1, "Curvature of the sides."),
          param::number("warp_y", "0.041", 0, 1, "Curvature of the top and bottom."),
          param::number("scan_hardness", "8", 0.5, 24, "Higher gives thinner scanlines."),
          param::number("pixel_hardness", "3", 0.5, 24, "Higher gives sharper pixels along a line."),
          param::number("bloom", "0.15", 0, 2, "Light that spills around the beam."),
          param::number("brightness", "1", 0, 8,
                        "Multiplies the light, to make up for the mask and the gaps."),
          param::flag("smooth_rim", false, "Fade the screen's rim over a pixel rather than cutting it."),
      },
      lower};
}

}  // namespace halation
