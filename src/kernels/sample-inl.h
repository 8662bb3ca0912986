// Reading planes at computed positions.

#if defined(HALATION_KERNELS_SAMPLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HALATION_KERNELS_SAMPLE_INL_H
#undef HALATION_KERNELS_SAMPLE_INL_H
#else
#define HALATION_KERNELS_SAMPLE_INL_H
#endif

#include "kernels/machine.h"
#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {

HWY_INLINE VF between(VF a, VF b, VF share) { return a + (b - a) * share; }

/// The two pixels around each position along one axis, and the share of the second.
template <Sampling sampling>
struct Neighbours {
  HWY_INLINE Neighbours(VF position, int size) {
    const VF extent = splat(static_cast<float>(size));
    const VI last = hn::Set(Ints(), size - 1);
    VF at = sampling == Sampling::nearest ? position : position - splat(0.5F);
    if constexpr (sampling == Sampling::bilinear_repeat) {
      at = bounded(at - extent * floored(at / extent), extent);
    } else {
      at = bounded(at, extent - splat(1));
    }
    first = hn::Min(hn::ConvertTo(Ints(), at), last);
    share = at - hn::ConvertTo(Floats(), first);
    second = hn::IfThenElse(first == last, sampling == Sampling::bilinear_repeat ? hn::Zero(Ints()) : last,
                            first + hn::Set(Ints(), 1));
  }

  VI first;
  VI second;
  VF share;
};

template <Sampling sampling>
HWY_INLINE VF sample_at(const PlaneView& plane, VF at_x, VF at_y) {
  const VI stride = hn::Set(Ints(), static_cast<int>(plane.stride));
  const Neighbours<sampling> x(at_x, plane.size.width);
  const Neighbours<sampling> y(at_y, plane.size.height);
  const Positions above(y.first * stride + x.first);
  if constexpr (sampling == Sampling::nearest) return above.read(plane.data);
  const Positions below(y.second * stride + x.first);
  VF right_above;
  VF right_below;
  if constexpr (sampling == Sampling::bilinear_repeat) {
    right_above = Positions(y.first * stride + x.second).read(plane.data);
    right_below = Positions(y.second * stride + x.second).read(plane.data);
  } else {
    right_above = above.read(plane.data + 1);
    right_below = below.read(plane.data + 1);
  }
  return between(between(above.read(plane.data), right_above, x.share),
                 between(below.read(plane.data), right_below, x.share), y.share);
}

/// Replaces each y in `ys` with the sample there. Too long to repeat for each vector of a block, hence a
/// call.
template <Sampling sampling>
HWY_NOINLINE void sample_run(const PlaneView view, const float* xs, float* ys, int count) {
  for (int i = 0; i < count; i += lanes) store(sample_at<sampling>(view, load(xs + i), load(ys + i)), ys + i);
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
