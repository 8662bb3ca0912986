#pragma once

#include <string>
#include <vector>

#include "engine/expression.h"
#include "engine/vector.h"

namespace halation {

/// The result of the operator, constructor or function that `call` names, for those that need only their
/// arguments. Empty for any other name. Throws ExpressionError for wrong arguments.
std::optional<Vector> call_function(const Syntax& call, const std::vector<Vector>& arguments);

std::vector<std::string> function_names();

/// The easings, which are also functions of a number from 0 to 1.
const std::vector<std::string>& easing_names();

/// Throws ExpressionError unless `call` has from `least` to `most` arguments.
void require_arguments(const Syntax& call, std::size_t least, std::size_t most);

}  // namespace halation
