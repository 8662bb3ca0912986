#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Vector rgb = node.vector("rgb");
  if (rgb.size == 2) node.fail("rgb", "the result is a vec2. Give a float, a vec3 or a vec4.");
  Picture result = {node.size, rgb.color(), rgb.size == 4 ? saturate(rgb[3]) : node.input.alpha};
  if (node.is_set("alpha")) {
    const Vector alpha = node.vector("alpha");
    if (alpha.size != 1) node.fail("alpha", "the result is a vector. Pick one component, as in .a or .r.");
    result.alpha = saturate(alpha[0]);
  }
  return result;
}

}  // namespace

NodeType expression_node() {
  return {"expression",
          "Per-pixel maths in a subset of GLSL, over the input and any other node or pass.",
          {
              param::formula("rgb", "input", "The colour: a float, a vec3, or a vec4 that sets alpha too."),
              param::formula("alpha", "", "The alpha; the input's unless given."),
          },
          lower};
}

}  // namespace halation
