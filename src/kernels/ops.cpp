#include "kernels/ops.h"

#include "kernels/machine.h"

namespace halation {

float evaluate(Op op, float a, float b, float c) {
  float results[block_floats];
  const Slot slots[] = {{&a}, {&b}, {&c}, {results}};
  const Instruction code[] = {
      {Form::load(true), {0}}, {Form::of(op, 0, 0b110), {0, 1, 2}}, {Form::store(), {3}}};
  execute(code, slots, 0, 1);
  return results[0];
}

std::string_view name_of(Op op) {
  constexpr std::string_view names[] = {
      "copy",       "abs",       "floor", "fract",        "saturate", "square", "sqrt",  "exp2", "log2",
      "to_display", "sin_turns", "add",   "sub",          "mul",      "div",    "min",   "max",  "less",
      "less_equal", "equal",     "hash",  "cross_hashes", "mul_add",  "mix",    "select"};
  static_assert(std::size(names) == std::size_t(Op::select) + 1);
  return names[std::size_t(op)];
}

}  // namespace halation
