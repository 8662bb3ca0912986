// Vector maths that gives the same bits on every target: no fused operations, estimates or library calls.

#if defined(HALATION_KERNELS_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HALATION_KERNELS_MATH_INL_H
#undef HALATION_KERNELS_MATH_INL_H
#else
#define HALATION_KERNELS_MATH_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;
using VF = hn::Vec<Floats>;
using VI = hn::Vec<Ints>;
using VW = hn::Vec<Words>;
constexpr int lanes = static_cast<int>(hn::MaxLanes(Floats()));

HWY_INLINE VF splat(float value) { return hn::Set(Floats(), value); }
HWY_INLINE VF load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(VF value, float* to) { hn::StoreU(value, Floats(), to); }

// The instructions for these treat NaN and signed zero differently on x86 and Arm.
HWY_INLINE VF lesser(VF a, VF b) { return hn::IfThenElse(a < b, a, b); }
HWY_INLINE VF greater(VF a, VF b) { return hn::IfThenElse(a > b, a, b); }
/// Clamps to 0..high. NaN gives 0: with the zero second, x86 and AArch64 agree.
HWY_INLINE VF bounded(VF value, VF high) { return hn::Min(hn::Max(value, splat(0)), high); }
/// Adding zero removes the negative zero that only some targets keep.
HWY_INLINE VF floored(VF value) { return hn::Floor(value) + splat(0); }

/// Adding this to a float of at most 2^22 leaves the nearest integer in its low bits.
constexpr float rounder = 0x1.8p23F;

/// The whole part of a value from 0 to 2^22. The targets' own conversions spend three more steps on overflow.
HWY_INLINE VI truncated(VF value) {
  return hn::BitCast(Ints(), hn::Floor(value) + splat(0x1p23F)) & hn::Set(Ints(), 0x7FFFFF);
}

HWY_INLINE VF polynomial(VF, float constant) { return splat(constant); }
template <class... Higher>
HWY_INLINE VF polynomial(VF x, float constant, Higher... higher) {
  return polynomial(x, higher...) * x + splat(constant);
}

/// For exponents from -127 to 127, given the series for those from -0.5 to 0.5.
template <class... Terms>
HWY_INLINE VF power_from_series(VF x, Terms... terms) {
  const VF shifted = x + splat(rounder + 127);
  const VF rest = x - (shifted - splat(rounder + 127));
  return hn::BitCast(Floats(), hn::ShiftLeft<23>(hn::BitCast(Words(), shifted))) * polynomial(rest, terms...);
}

/// A least-squares fit, good to 2e-7 and exact at whole numbers.
HWY_INLINE VF power_of_two(VF x) {
  return power_from_series(hn::Min(greater(x, splat(-127)), splat(127)), 1.0F, 0.693146856F, 0.240222379F,
                           0.0555089306F, 0.00967170723F, 0.00132186773F);
}

/// Good to 1e-4, for exponents from -127 to 127.
HWY_INLINE VF rough_power_of_two(VF x) {
  return power_from_series(x, 0.99992807F, 0.69326099F, 0.24261112F, 0.05517167F);
}

HWY_INLINE VF logarithm_two(VF x) {
  const auto valid = x >= splat(0x1p-126F);
  const VI bits = hn::BitCast(Ints(), hn::IfThenElse(valid, x, splat(1)));
  const VI exponent =
      hn::ShiftRight<23>(bits - hn::Set(Ints(), 0x3F3504F3));  // Less the square root of a half.
  const VF mantissa = hn::BitCast(Floats(), bits - hn::ShiftLeft<23>(exponent));
  const VF s = (mantissa - splat(1)) / (mantissa + splat(1));
  // The series of 2 artanh(s) / ln 2.
  const VF rest = s * polynomial(s * s, 2.88539008F, 0.96179669F, 0.57707802F, 0.41219858F);
  return hn::IfThenElse(valid, hn::ConvertTo(Floats(), exponent) + rest, splat(-1e30F));
}

HWY_INLINE VF sine_of_turns(VF turns) {
  const VF from_peak = turns - splat(0.25F);
  const VF x = splat(0.25F) - hn::Abs(from_peak - floored(from_peak + splat(0.5F)));
  return x * polynomial(x * x, 6.28318531F, -41.3417022F, 81.6052493F, -76.7058598F, 42.0586939F,
                        -15.0946426F, 3.8199526F);
}

/// Reads floats at per-lane positions. Smooth warps and enlargements mostly ask for neighbours, and then one
/// load and a shuffle replace a gather. The buffer needs a vector of slack.
class Positions {
 public:
  HWY_INLINE explicit Positions(VI indices)
      : indices_(indices),
        first_(hn::GetLane(indices)),
        near_(hn::AllTrue(Ints(), (offsets() & hn::Set(Ints(), -lanes)) == hn::Zero(Ints()))) {}

  HWY_INLINE bool near() const { return near_; }
  HWY_INLINE VF read_near(const float* base) const {
    return hn::TableLookupLanes(load(base + first_), hn::IndicesFromVec(Floats(), offsets()));
  }
  HWY_INLINE VF read_far(const float* base) const { return hn::GatherIndex(Floats(), base, indices_); }
  HWY_INLINE VF read(const float* base) const { return near_ ? read_near(base) : read_far(base); }

 private:
  HWY_INLINE VI offsets() const { return indices_ - hn::Set(Ints(), first_); }

  VI indices_;
  std::int32_t first_;
  bool near_;
};

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
