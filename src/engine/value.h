#pragma once

#include <array>
#include <cstdint>

#include "kernels/ops.h"

namespace halation {

class Graph;
using NodeId = std::int32_t;

/// A number at every pixel, written as a formula: a constant, or a node of a Graph. Arithmetic on values
/// builds the graph, folding constants and merging duplicates on the way; no pixel is computed.
class Value {
 public:
  Value(double constant = 0) : constant_(static_cast<float>(constant)) {}
  Value(Graph& graph, NodeId node) : graph_(&graph), node_(node) {}

  bool is_constant() const { return graph_ == nullptr; }
  bool is(float constant) const { return is_constant() && constant_ == constant; }
  float constant() const { return constant_; }
  Graph* graph() const { return graph_; }
  NodeId node() const { return node_; }
  /// Whether both are the same formula.
  bool operator==(const Value&) const = default;

 private:
  Graph* graph_ = nullptr;
  NodeId node_ = -1;
  float constant_ = 0;
};

Value apply(Op op, Value a, Value b = 0, Value c = 0);

inline Value operator+(Value a, Value b) { return apply(Op::add, a, b); }
inline Value operator-(Value a, Value b) { return apply(Op::sub, a, b); }
inline Value operator*(Value a, Value b) { return apply(Op::mul, a, b); }
inline Value operator/(Value a, Value b) { return apply(Op::div, a, b); }
inline Value operator-(Value a) { return a * -1; }
inline Value operator<(Value a, Value b) { return apply(Op::less, a, b); }
inline Value operator>(Value a, Value b) { return b < a; }
inline Value operator<=(Value a, Value b) { return apply(Op::less_equal, a, b); }
inline Value operator>=(Value a, Value b) { return b <= a; }
inline Value equal(Value a, Value b) { return apply(Op::equal, a, b); }
inline Value select(Value condition, Value yes, Value no) { return apply(Op::select, condition, yes, no); }

// These mean what they do in GLSL.
inline Value abs(Value a) { return apply(Op::abs, a); }
inline Value floor(Value a) { return apply(Op::floor, a); }
inline Value fract(Value a) { return apply(Op::fract, a); }
inline Value saturate(Value a) { return apply(Op::saturate, a); }
inline Value sqrt(Value a) { return apply(Op::sqrt, a); }
inline Value exp2(Value a) { return apply(Op::exp2, a); }
inline Value log2(Value a) { return apply(Op::log2, a); }
inline Value min(Value a, Value b) { return apply(Op::min, a, b); }
inline Value max(Value a, Value b) { return apply(Op::max, a, b); }
inline Value mix(Value a, Value b, Value share) { return apply(Op::mix, a, b, share); }
inline Value square(Value a) { return a * a; }
inline Value round(Value a) { return floor(a + 0.5); }
inline Value mod(Value a, Value b) { return a - floor(a / b) * b; }
Value clamp(Value a, Value low, Value high);
Value smoothstep(Value low, Value high, Value a);
Value exp(Value a);
/// Zero for a base at or below zero, unless the exponent is a small whole number.
Value pow(Value base, Value exponent);
Value sin(Value radians);
Value cos(Value radians);
Value atan(Value y, Value x);

inline Value sin_degrees(Value degrees) { return apply(Op::sin_turns, degrees / 360); }
inline Value cos_degrees(Value degrees) { return sin_degrees(degrees + 90); }
/// Evenly spread over [0, 1). Give the operand that varies less as `b`.
inline Value hash(Value a, Value b) { return apply(Op::hash, a, b); }

}  // namespace halation
