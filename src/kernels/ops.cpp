#include "kernels/ops.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/ops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {
namespace {

/// The bits of a number, the same for both zeros and for every NaN.
HWY_INLINE VW plain_bits(VF value) {
  return hn::BitCast(Words(), hn::IfThenElseZero(hn::Abs(value) > splat(0), value));
}

/// Chris Wellons' lowbias32 mixer.
HWY_INLINE VW scramble(VW word) {
  word = (word ^ hn::ShiftRight<16>(word)) * hn::Set(Words(), 0x7FEB352DU);
  word = (word ^ hn::ShiftRight<15>(word)) * hn::Set(Words(), 0x846CA68BU);
  return word ^ hn::ShiftRight<16>(word);
}

HWY_INLINE VF hashed(VF a, VF b) {
  const VW word = scramble(plain_bits(a) + scramble(plain_bits(b) + hn::Set(Words(), 0x9E3779B9U)));
  return hn::ConvertTo(Floats(), hn::BitCast(Ints(), hn::ShiftRight<8>(word))) * splat(0x1p-24F);
}

template <Op op>
HWY_INLINE VF apply(VF a, VF b, VF c) {
  if constexpr (op == Op::copy) return a;
  if constexpr (op == Op::abs) return hn::Abs(a);
  if constexpr (op == Op::floor) return floored(a);
  if constexpr (op == Op::fract) return a - floored(a);
  if constexpr (op == Op::saturate) return bounded(a, splat(1));
  if constexpr (op == Op::sqrt) return hn::Sqrt(a);
  if constexpr (op == Op::exp2) return power_of_two(a);
  if constexpr (op == Op::log2) return logarithm_two(a);
  if constexpr (op == Op::sin_turns) return sine_of_turns(a);
  if constexpr (op == Op::add) return a + b;
  if constexpr (op == Op::sub) return a - b;
  if constexpr (op == Op::mul) return a * b;
  if constexpr (op == Op::div) return a / b;
  if constexpr (op == Op::min) return lesser(a, b);
  if constexpr (op == Op::max) return greater(a, b);
  if constexpr (op == Op::less) return hn::IfThenElseZero(a < b, splat(1));
  if constexpr (op == Op::less_equal) return hn::IfThenElseZero(a <= b, splat(1));
  if constexpr (op == Op::equal) return hn::IfThenElseZero(a == b, splat(1));
  if constexpr (op == Op::hash) return hashed(a, b);
  if constexpr (op == Op::mul_add) return a * b + c;
  if constexpr (op == Op::mix) return a + (b - a) * c;
  if constexpr (op == Op::select) return hn::IfThenElse(a == splat(0), c, b);
}

template <Op op, unsigned scalars, int index>
class Operand {
 public:
  HWY_INLINE explicit Operand(const Call& call)
      : run_(static_cast<const float*>(call.in[index])), scalar_(splat(is_scalar ? *run_ : 0)) {}
  HWY_INLINE VF at(std::ptrdiff_t i) const {
    return is_scalar || index >= arity(op) ? scalar_ : load(run_ + i);
  }

 private:
  static constexpr bool is_scalar = (scalars >> index & 1) != 0;
  const float* run_;
  VF scalar_;
};

template <Op op, unsigned scalars>
void run(const Call& call) {
  const Operand<op, scalars, 0> a(call);
  const Operand<op, scalars, 1> b(call);
  const Operand<op, scalars, 2> c(call);
  auto* const out = static_cast<float*>(call.out);
  const std::ptrdiff_t count = call.count;
  constexpr int unrolled = HWY_TARGET == HWY_EMU128 ? 1 : 4;
  for (std::ptrdiff_t x = 0; x < count; x += unrolled * lanes) {
#pragma GCC unroll 4
    for (int k = 0; k < unrolled; ++k) {
      const std::ptrdiff_t i = x + k * lanes;
      store(apply<op>(a.at(i), b.at(i), c.at(i)), out + i);
    }
  }
}

template <std::size_t... entry>
Kernel find_among(std::size_t wanted, std::index_sequence<entry...>) {
  static constexpr Kernel table[] = {run<Op(entry / 8), entry % (1U << arity(Op(entry / 8)))>...};
  return table[wanted];
}

}  // namespace

Kernel find_op(Op op, unsigned scalars) {
  return find_among(std::size_t(op) * 8 + scalars,
                    std::make_index_sequence<(std::size_t(Op::select) + 1) * 8>());
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {

HWY_EXPORT(find_op);

Kernel op_kernel(Op op, unsigned scalars) { return HWY_DYNAMIC_DISPATCH(find_op)(op, scalars); }

float evaluate(Op op, float a, float b, float c) {
  float results[block_floats];
  op_kernel(op, 7)({.out = results, .in = {&a, &b, &c}, .count = 1});
  return results[0];
}

std::string_view name_of(Op op) {
  constexpr std::string_view names[] = {"copy", "abs",     "floor",     "fract", "saturate",   "sqrt",
                                        "exp2", "log2",    "sin_turns", "add",   "sub",        "mul",
                                        "div",  "min",     "max",       "less",  "less_equal", "equal",
                                        "hash", "mul_add", "mix",       "select"};
  static_assert(std::size(names) == std::size_t(Op::select) + 1);
  return names[std::size_t(op)];
}

}  // namespace halation
#endif
