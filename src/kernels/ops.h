#pragma once

#include <cstdint>
#include <string_view>

namespace halation {

/// Per-pixel arithmetic. Each gives the same bits on every target, or a NaN on every target.
enum class Op : std::uint8_t {
  // One operand.
  copy,
  abs,
  floor,
  fract,
  saturate,  ///< Clamps to 0..1; NaN gives 0.
  square,
  sqrt,
  exp2,
  log2,        ///< -1e30 at or below zero, which makes a power of zero vanish.
  to_display,  ///< The sRGB curve, continued above white.
  sin_turns,   ///< The sine of 2 pi times the operand.
  // Two. Comparisons give 1 or 0.
  add,
  sub,
  mul,
  div,
  min,  ///< a < b ? a : b, so a NaN in a gives b.
  max,
  less,
  less_equal,
  equal,
  hash,          ///< Evenly spread over [0, 1), from the operands' bits.
  cross_hashes,  ///< The same for a quarter of the work, if both operands are hashes already.
  // Three.
  mul_add,  ///< a * b + c, rounded twice.
  mix,      ///< a + (b - a) * c
  select,   ///< a != 0 ? b : c
};

constexpr int arity(Op op) { return op < Op::add ? 1 : op < Op::mul_add ? 2 : 3; }
std::string_view name_of(Op op);

/// `op` of single numbers, computed as a pixel's would be.
float evaluate(Op op, float a, float b = 0, float c = 0);

}  // namespace halation
