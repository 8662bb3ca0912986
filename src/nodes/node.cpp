#include "nodes/node.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace halation {

// Each is defined in the file of its name.
#define HALATION_NODES(X)  \
  X(gaussian_blur)         \
  X(radial_blur)           \
  X(directional_blur)      \
  X(edge_blur)             \
  X(depth_of_field)        \
  X(sharpen)               \
  X(bloom)                 \
  X(fog)                   \
  X(luminance)             \
  X(color_correct)         \
  X(tone_map)              \
  X(lut)                   \
  X(quantize)              \
  X(dither)                \
  X(grain)                 \
  X(vignette)              \
  X(chromatic_aberration)  \
  X(lens_distortion)       \
  X(crt)                   \
  X(resize)                \
  X(pixelate)              \
  X(letterbox)             \
  X(split)                 \
  X(blend)                 \
  X(texture)               \
  X(splatter)              \
  X(highlight)             \
  X(outline)               \
  X(desaturate_background) \
  X(vertex_snap)           \
  X(affine_warp)           \
  X(relight)               \
  X(show_pass)             \
  X(expression)

#define HALATION_DECLARE(name) NodeType name##_node();
HALATION_NODES(HALATION_DECLARE)

const std::vector<NodeType>& node_types() {
#define HALATION_CALL(name) name##_node(),
  static const std::vector<NodeType> types = {HALATION_NODES(HALATION_CALL)};
  return types;
}

const NodeType& find_node_type(std::string_view name, const std::string& place) {
  std::vector<std::string> names;
  for (const NodeType& type : node_types()) {
    if (type.name == name) return type;
    names.push_back(type.name);
  }
  throw UsageError(fmt::format("{}: unknown node '{}'. {} `halation nodes` lists them.", place, name,
                               suggest(name, names)));
}

Size NodeContext::checked_size(std::string_view name, double width, double height) const {
  const auto side = [&](double length) {
    return std::llround(std::clamp(length, 1.0, is_rehearsal ? 4096 : 1e9));
  };
  if (!size_is_allowed(side(width), side(height))) fail(name, size_refusal(side(width), side(height)));
  return {static_cast<int>(side(width)), static_cast<int>(side(height))};
}

}  // namespace halation
