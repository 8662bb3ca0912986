#pragma once

#include <array>
#include <vector>

#include "engine/picture.h"
#include "nodes/parameter.h"

namespace halation {

Parameter palette_parameter();

struct Palette {
  using Entry = std::array<float, 3>;
  static constexpr std::size_t max_colors = 1024;

  /// There is at least one colour.
  explicit Palette(std::vector<Entry> entries);

  /// The colour at an index, rounded down.
  Color at(Graph& graph, Value index) const;
  /// The nearest colour, with green counting most and blue least; the first of equals.
  Color nearest(Graph& graph, const Color& color) const;
  Entry nearest(const Entry& color) const;
  /// The usual step in a channel from one colour to the next, which a dither has to span.
  double spacing() const;

  std::vector<Entry> colors;
  std::vector<Table> channels;
};

}  // namespace halation
