#include "engine/picture.h"

#include <algorithm>
#include <cmath>

#include "engine/pyramid.h"
#include "engine/stencil.h"
#include "engine/tabulate.h"

namespace halation {
namespace {

std::vector<float> along_axis(Graph& graph, Value position, int count) {
  const NodeId node = graph.node_of(position);
  std::vector<float> positions = tabulate(graph, {&node, 1}, count, {});
  positions.resize(count);
  return positions;
}

/// The offset from each pixel to its position, if it is the same throughout but for rounding.
std::optional<float> common_shift(const std::vector<float>& positions) {
  const float shift = positions[0] - 0.5F;
  const float tolerance = 4e-7F * float(positions.size()) + 1e-5F;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (!(std::abs(positions[i] - (float(i) + 0.5F) - shift) <= tolerance)) return std::nullopt;
  }
  return std::clamp(shift, -float(positions.size()), float(positions.size()));
}

}  // namespace

Color to_linear(const Color& display) {
  return each(
      [](Value v) {
        return select(v <= 0.04045, v * (1 / 12.92), pow(v * (1 / 1.055) + 0.055 / 1.055, 2.4));
      },
      display);
}

Color to_display(const Color& linear) {
  return each([](Value v) { return apply(Op::to_display, v); }, linear);
}

Picture filtered(const Picture& picture, Size size, const std::function<Value(const Channel&)>& filter) {
  std::vector<std::pair<Value, Value>> done;
  const auto run = [&](Value value) {
    if (value.is_constant()) return value;
    const auto known =
        std::find_if(done.begin(), done.end(), [&](const auto& entry) { return entry.first == value; });
    return known != done.end() ? known->second
                               : done.emplace_back(value, filter({value, picture.size})).second;
  };
  if (picture.alpha.is_constant() || picture.unblendable) {
    return {size, each(run, picture.rgb), run(picture.alpha), picture.unblendable};
  }
  const Color weighted = each(run, picture.rgb * picture.alpha);
  const Value alpha = run(picture.alpha);
  // Below this, alpha is rounding error or a filter's ripple.
  constexpr double least_alpha = 1e-4;
  return {size, weighted * select(alpha > least_alpha, 1 / alpha, 0), saturate(alpha)};
}

Picture blurred(Graph& graph, const Picture& picture, const std::function<Channel(const Channel&)>& blur,
                bool draft) {
  return filtered(picture, picture.size, [&](const Channel& channel) {
    // Dividing by a faint alpha would magnify the rounding.
    return expanded(graph, blur(picture.alpha.is_constant() ? compacted(graph, channel, draft) : channel));
  });
}

Picture resized(Graph& graph, const Picture& picture, Size size, AxisMap::Filter filter) {
  if (picture.size == size) return picture;
  const AxisMap across = AxisMap::scaling(picture.size.width, size.width, filter);
  const AxisMap down = AxisMap::scaling(picture.size.height, size.height, filter);
  const auto scale = [&](const Channel& channel) { return resample(graph, channel, across, down).value; };
  if (filter != AxisMap::Filter::nearest) return filtered(picture, size, scale);
  const auto pick = [&](Value value) { return scale({value, picture.size}); };
  return {size, each(pick, picture.rgb), pick(picture.alpha), picture.unblendable};
}

Picture fitted(Graph& graph, const Picture& picture, Size size) {
  return resized(graph, picture, size,
                 picture.unblendable ? AxisMap::Filter::nearest : AxisMap::Filter::bilinear);
}

Picture gaussian_blurred(Graph& graph, const Picture& picture, double sigma) {
  if (sigma == 0) return picture;
  return blurred(graph, picture,
                 [&](const Channel& channel) { return gaussian_blurred(graph, channel, sigma); });
}

Picture sampled(Graph& graph, const Picture& picture, Value x, Value y, Size size, Sampling sampling) {
  if (picture.unblendable) sampling = Sampling::nearest;
  const bool nearest = sampling == Sampling::nearest;
  const bool separable = (graph.varies(x) & ~with_x) == 0 && (graph.varies(y) & ~with_y) == 0;
  if (!separable || sampling == Sampling::bilinear_repeat) {
    return filtered(picture, size, [&](const Channel& channel) {
      return graph.sample(graph.store(channel.value, channel.size), x, y, sampling);
    });
  }
  const std::vector<float> xs = along_axis(graph, x, size.width);
  const std::vector<float> ys = along_axis(graph, y, size.height);
  const std::optional<float> dx = common_shift(xs);
  const std::optional<float> dy = common_shift(ys);
  if (size == picture.size && dx && dy) {
    const std::vector<Tap> taps =
        taps_of({nearest ? Probe{std::floor(*dx + 0.5F), std::floor(*dy + 0.5F), 1} : Probe{*dx, *dy, 1}});
    return filtered(picture, size,
                    [&](const Channel& channel) { return convolve(graph, channel, taps, size).value; });
  }
  const AxisMap across = AxisMap::at_positions(xs, picture.size.width, nearest);
  const AxisMap down = AxisMap::at_positions(ys, picture.size.height, nearest);
  return filtered(picture, size,
                  [&](const Channel& channel) { return resample(graph, channel, across, down).value; });
}

}  // namespace halation
