#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "halation/error.h"

namespace halation {

/// A fault at a place in an expression's text. Whoever knows where the text came from adds that.
class ExpressionError : public UsageError {
 public:
  ExpressionError(std::size_t at, const std::string& cause) : UsageError(cause), position(at) {}
  std::size_t position;
};

/// A term of an expression, with the terms that it is made of.
struct Syntax {
  enum class Kind : std::uint8_t {
    number,
    name,
    call,     ///< Of the function or operator in `text`.
    swizzle,  ///< `text` of parts[0].
    declare,  ///< parts[0], a name, gets the type in `text` and the value parts[1].
    assign,   ///< parts[0], a name or its swizzle, gets the value parts[1].
  };

  Kind kind = Kind::number;
  std::size_t position = 0;
  std::string text;
  double number = 0;
  std::vector<Syntax> parts;
  int depth = 1;
};

/// Parsed text in a subset of GLSL: declarations and assignments, then the result.
struct Expression {
  static constexpr std::size_t max_length = 65536;
  static constexpr int max_depth = 200;

  /// Throws ExpressionError.
  explicit Expression(std::string source);

  /// `error` as a message that shows the place in the text.
  static std::string explain(const ExpressionError& error, const std::string& text);

  std::string text;
  std::vector<Syntax> statements;
};

/// The components of a type such as `vec3` or HLSL's `float3`, or 0 if `name` is not a type.
int type_size(std::string_view name);
bool is_identifier(std::string_view text);

}  // namespace halation
