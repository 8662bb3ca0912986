#include "nodes/palette.h"

#include <algorithm>
#include <cmath>

namespace halation {
namespace {

constexpr Palette::Entry importance = {0.3F, 0.5F, 0.2F};

float distance(const Palette::Entry& a, const Palette::Entry& b) {
  float sum = 0;
  for (int c = 0; c < 3; ++c) sum += importance[c] * (a[c] - b[c]) * (a[c] - b[c]);
  return sum;
}

}  // namespace

Parameter palette_parameter() {
  return param::file(
      "palette", "",
      "Colours in place of bits: a .gpl or .hex file, a picture, or a list such as #000000,#ffffff.");
}

Palette::Palette(std::vector<Entry> entries) : colors(std::move(entries)) {
  for (int c = 0; c < 3; ++c) {
    std::vector<float> channel;
    channel.reserve(colors.size());
    for (const Entry& color : colors) channel.push_back(color[c]);
    channels.emplace_back(std::move(channel));
  }
}

Color Palette::at(Graph& graph, Value index) const {
  return {graph.look_up(channels[0], index), graph.look_up(channels[1], index),
          graph.look_up(channels[2], index)};
}

Color Palette::nearest(Graph& graph, const Color& color) const {
  Value least;
  Value index = 0;
  for (std::size_t i = 0; i < colors.size(); ++i) {
    // The squared distance, less the part that is the same for every colour.
    Value score = distance(colors[i], {});
    for (int c = 0; c < 3; ++c) score = color[c] * (-2 * importance[c] * colors[i][c]) + score;
    if (i > 0) index = select(score < least, double(i), index);
    least = i > 0 ? min(score, least) : score;
  }
  return at(graph, index);
}

Palette::Entry Palette::nearest(const Entry& color) const {
  const Entry* best = colors.data();
  float least = INFINITY;
  for (const Entry& candidate : colors) {
    if (const float apart = distance(color, candidate); apart < least) {
      least = apart;
      best = &candidate;
    }
  }
  return *best;
}

double Palette::spacing() const {
  double sum = 0;
  for (const Entry& color : colors) {
    float least = 1;
    for (const Entry& other : colors)
      least = other == color ? least : std::min(least, distance(color, other));
    sum += std::sqrt(least);
  }
  return sum / double(colors.size());
}

}  // namespace halation
