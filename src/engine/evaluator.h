#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/expression.h"
#include "engine/vector.h"

namespace halation {

/// A picture as expressions and nodes find it by name.
struct NamedPicture {
  Picture picture;
  bool repeats = false;  ///< A tiling texture, which has no edge.
};

/// The names that an expression may use, beside the built-in ones.
class Scope {
 public:
  virtual ~Scope() = default;

  virtual std::optional<Vector> parameter(const std::string& name) = 0;
  /// Empty for an unknown name. May throw for a pass that is known but was not given.
  virtual std::optional<NamedPicture> picture(const std::string& name) = 0;
  /// Whether a picture was given; empty for an unknown name.
  virtual std::optional<bool> has(const std::string& name) = 0;
  virtual std::vector<std::string> names() const = 0;
};

/// Where an expression is evaluated.
struct Canvas {
  Graph& graph;
  Size size;
  double pixel_scale = 1;
  /// Picks the noise: it follows from the seed and the node.
  Value key;

  Value u() const { return graph.x() / size.width; }
  Value v() const { return graph.y() / size.height; }
  /// A key that changes every frame.
  Value frame_key() const { return hash(graph.frame(), key); }
  /// A picture at coordinates from 0 to 1, for each pixel of this canvas.
  Picture sample(const NamedPicture& named, Value at_u, Value at_v) const;
};

/// Adds the expression to the canvas's graph. Throws ExpressionError.
Vector evaluate(const Expression& expression, Scope& scope, const Canvas& canvas);

/// The variables that every expression has, which nothing else may be named.
const std::vector<std::string>& built_in_names();

}  // namespace halation
