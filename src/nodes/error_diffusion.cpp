#include "nodes/error_diffusion.h"

#include <algorithm>

namespace halation {
namespace {

/// Each pixel waits for its neighbours' errors, so this is the one stage that is neither parallel nor
/// vectorised.
class ErrorDiffusion final : public Stage {
 public:
  ErrorDiffusion(const std::vector<PlaneId>& planes, Size of, int levels, const Palette* palette,
                 float strength)
      : steps_(float(levels - 1)), palette_(palette), strength_(strength), errors_(of.width + 2) {
    size = of;
    serial = true;
    for (const PlaneId plane : planes) inputs.push_back({plane});
  }

  void run(const StageContext& context, int y) const override {
    if (y == 0) std::fill(errors_.begin(), errors_.end(), Palette::Entry{});
    const auto in = [&](int c) { return context.planes[inputs[c].plane].row(y); };
    const auto out = [&](int c) { return context.planes[outputs[c]].row(y); };
    const std::array from = {in(0), in(1), in(2)};
    const std::array to = {out(0), out(1), out(2)};
    Palette::Entry left{};
    Palette::Entry above_left{};
    for (int x = 0; x < size.width; ++x) {
      Palette::Entry& above = errors_[x];
      Palette::Entry wanted;
      for (int c = 0; c < 3; ++c) {
        const float inherited = from[c][x] + (above_left[c] + 5 * above[c] + 3 * errors_[x + 1][c]);
        wanted[c] = std::clamp(inherited + 7 * left[c], -0.5F, 1.5F);
      }
      const Palette::Entry chosen = nearest(wanted);
      above_left = above;
      for (int c = 0; c < 3; ++c) {
        to[c][x] = chosen[c];
        above[c] = left[c] = (wanted[c] - chosen[c]) * (strength_ / 16);
      }
    }
  }

  std::string describe() const override { return "error diffusion"; }

 private:
  Palette::Entry nearest(Palette::Entry color) const {
    if (palette_ != nullptr) return palette_->nearest(color);
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is never negative, and lround is a slow call.
    for (float& v : color) v = float(static_cast<int>(std::clamp(v, 0.0F, 1.0F) * steps_ + 0.5F)) / steps_;
    return color;
  }

  float steps_;
  const Palette* palette_;
  float strength_;
  /// Sixteenths of the errors of the latest row.
  mutable std::vector<Palette::Entry> errors_;
};

}  // namespace

Color diffused(Graph& graph, const Picture& picture, int levels, const Palette* palette, double strength) {
  const auto stored = [&](Value value) { return graph.store(value, picture.size); };
  const std::vector planes = {stored(picture.rgb.r), stored(picture.rgb.g), stored(picture.rgb.b)};
  const PlaneId first = graph.add_stage(
      std::make_unique<ErrorDiffusion>(planes, picture.size, levels, palette, float(std::min(strength, 1.0))),
      3);
  return {graph.read(first), graph.read(first + 1), graph.read(first + 2)};
}

}  // namespace halation
