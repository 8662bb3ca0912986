#include "engine/value.h"

#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "engine/graph.h"

namespace halation {
namespace {

constexpr double pi = std::numbers::pi;

bool is_op(Value value, Op op) {
  return !value.is_constant() && value.graph()->node(value.node()).kind == Node::Kind::op &&
         value.graph()->node(value.node()).op == op;
}

Value operand(Value value, int index) {
  return value.graph()->value(value.graph()->node(value.node()).in[index]);
}

bool is_power_of_two(Value value) {
  int exponent = 0;
  return value.is_constant() && std::frexp(value.constant(), &exponent) == 0.5F && std::abs(exponent) < 64;
}

/// A cheaper formula with the same result for finite operands. Multiplying by zero is what drops dead
/// channels.
std::optional<Value> simplified(Op op, Value a, Value b, Value c) {
  switch (op) {
    case Op::add:
      if (b.is(0)) return a;
      break;
    case Op::sub:
      // Sums fuse with a product before them; differences do not.
      if (b.is_constant()) return a + -b;
      if (is_op(b, Op::mul) && operand(b, 1).is_constant()) return operand(b, 0) * -operand(b, 1) + a;
      break;
    case Op::mul:
      if (b.is(0)) return 0;
      if (b.is(1)) return a;
      if (a == b) return apply(Op::square, a);
      break;
    case Op::div:
      if (is_power_of_two(b)) return a * (1 / b);
      break;
    case Op::saturate:
      if (is_op(a, Op::saturate) || is_op(a, Op::hash) || is_op(a, Op::cross_hashes)) return a;
      break;
    case Op::min:
    case Op::max:
      if (a == b) return a;
      break;
    case Op::mix:
      if (c.is(0) || a == b) return a;
      if (c.is(1)) return b;
      if (a.is(0)) return b * c;
      break;
    case Op::select:
      if (a.is_constant() || b == c) return a.is(0) ? c : b;
      break;
    default:
      break;
  }
  return std::nullopt;
}

}  // namespace

Value apply(Op op, Value a, Value b, Value c) {
  Graph* const graph = !a.is_constant() ? a.graph() : !b.is_constant() ? b.graph() : c.graph();
  if (graph == nullptr) return evaluate(op, a.constant(), b.constant(), c.constant());
  if ((op == Op::add || op == Op::mul) && a.node() < b.node()) std::swap(a, b);
  if (const std::optional<Value> simpler = simplified(op, a, b, c)) return *simpler;
  return graph->operation(op, {a, b, c});
}

Value clamp(Value a, Value low, Value high) {
  return low.is(0) && high.is(1) ? saturate(a) : min(max(a, low), high);
}

Value smoothstep(Value low, Value high, Value a) {
  const Value scale = 1 / (high - low);
  const Value t = saturate((a - low) * scale);
  return square(t) * (t * -2 + 3);
}

Value exp(Value a) { return exp2(a * std::numbers::log2e); }

Value pow(Value base, Value exponent) {
  const float halves = exponent.constant() * 2;
  if (!exponent.is_constant() || halves < 0 || halves > 16 || halves != std::floor(halves)) {
    return exp2(log2(base) * exponent);
  }
  const int count = static_cast<int>(halves);
  if (count % 2 == 1) return pow(base, count >> 1) * sqrt(is_op(base, Op::saturate) ? base : max(base, 0));
  if (count == 0) return 1;
  return square(pow(base, count >> 2)) * (count % 4 == 2 ? base : 1);
}

Value sin(Value radians) { return apply(Op::sin_turns, radians * (0.5 / pi)); }
Value cos(Value radians) { return apply(Op::sin_turns, radians * (0.5 / pi) + 0.25); }

Value atan(Value y, Value x) {
  const Value ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30);
  // Abramowitz and Stegun 4.4.49.
  Value series = 0;
  for (const double term : {0.0028662257, -0.0161657367, 0.0429096138, -0.0752896400, 0.1065626393,
                            -0.1420889944, 0.1999355085, -0.3333314528, 1.0}) {
    series = series * square(ratio) + term;
  }
  Value angle = series * ratio;
  angle = select(abs(x) < abs(y), pi / 2 - angle, angle);
  angle = select(x < 0, pi - angle, angle);
  return select(y < 0, -angle, angle);
}

}  // namespace halation
