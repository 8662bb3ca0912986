// One vector of each arithmetic operation.

#if defined(HALATION_KERNELS_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HALATION_KERNELS_OPS_INL_H
#undef HALATION_KERNELS_OPS_INL_H
#else
#define HALATION_KERNELS_OPS_INL_H
#endif

#include "kernels/math-inl.h"
#include "kernels/ops.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {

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

/// The top 24 bits, as a number from 0 up to 1.
HWY_INLINE VF fraction_of(VW word) {
  return hn::ConvertTo(Floats(), hn::BitCast(Ints(), hn::ShiftRight<8>(word))) * splat(0x1p-24F);
}

HWY_INLINE VF hashed(VF a, VF b) {
  return fraction_of(scramble(plain_bits(a) + scramble(plain_bits(b) + hn::Set(Words(), 0x9E3779B9U))));
}

/// Dietzfelbinger's multiply-shift: the top of a product with a random odd number.
HWY_INLINE VF crossed(VF a, VF b) {
  return fraction_of(hn::BitCast(Words(), a) * (hn::BitCast(Words(), b) | hn::Set(Words(), 1)));
}

/// The power 5/12 is the square of a fourth root, over that root's cube root.
HWY_INLINE VF srgb_curve(VF linear) {
  const VF toe = splat(0.0031308F);
  const VF square_root = hn::Sqrt(hn::Min(hn::Max(linear, toe), splat(1e30F)));
  const VF root = hn::Sqrt(square_root);
  // A third of the float's bits, negated, is within 4% of the inverse cube root; a series makes up the rest.
  const VI third = hn::ShiftRight<16>(hn::BitCast(Ints(), root)) * hn::Set(Ints(), 21845);
  const VF guess = hn::BitCast(Floats(), hn::Set(Ints(), 0x54A21D2A) - third);
  const VF miss = splat(1) - (root * guess) * (guess * guess);
  const VF squared = miss * miss;
  const VF rest =
      polynomial(miss, 1.0F, 1 / 3.F) +
      squared * (polynomial(miss, 2 / 9.F, 14 / 81.F) + squared * polynomial(miss, 35 / 243.F, 91 / 729.F));
  return hn::IfThenElse(linear > toe, (square_root * splat(1.055F) * guess) * rest - splat(0.055F),
                        linear * splat(12.92F));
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
  if constexpr (op == Op::to_display) return srgb_curve(a);
  if constexpr (op == Op::sin_turns) return sine_of_turns(a);
  if constexpr (op == Op::add) return a + b;
  if constexpr (op == Op::sub) return a - b;
  if constexpr (op == Op::square) return a * a;
  if constexpr (op == Op::mul) return a * b;
  if constexpr (op == Op::div) return a / b;
  if constexpr (op == Op::min) return lesser(a, b);
  if constexpr (op == Op::max) return greater(a, b);
  if constexpr (op == Op::less) return hn::IfThenElseZero(a < b, splat(1));
  if constexpr (op == Op::less_equal) return hn::IfThenElseZero(a <= b, splat(1));
  if constexpr (op == Op::equal) return hn::IfThenElseZero(a == b, splat(1));
  if constexpr (op == Op::hash) return hashed(a, b);
  if constexpr (op == Op::cross_hashes) return crossed(a, b);
  if constexpr (op == Op::mul_add) return a * b + c;
  if constexpr (op == Op::mix) return a + (b - a) * c;
  if constexpr (op == Op::select) return hn::IfThenElse(a == splat(0), c, b);
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
