#include "kernels/sample.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sample.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {
namespace {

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
void sample(const Call& call) {
  const PlaneView plane = *static_cast<const PlaneView*>(call.context);
  const auto* const xs = static_cast<const float*>(call.in[0]);
  const auto* const ys = static_cast<const float*>(call.in[1]);
  auto* const out = static_cast<float*>(call.out);
  const VI stride = hn::Set(Ints(), static_cast<int>(plane.stride));
  for (int i = 0, count = call.count; i < count; i += lanes) {
    const Neighbours<sampling> x(load(xs + i), plane.size.width);
    const Neighbours<sampling> y(load(ys + i), plane.size.height);
    const Positions above(y.first * stride + x.first);
    if constexpr (sampling == Sampling::nearest) {
      store(above.read(plane.data), out + i);
      continue;
    }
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
    store(between(between(above.read(plane.data), right_above, x.share),
                  between(below.read(plane.data), right_below, x.share), y.share),
          out + i);
  }
}

void look_up(const Call& call) {
  const PlaneView table = *static_cast<const PlaneView*>(call.context);
  const auto* const indices = static_cast<const float*>(call.in[0]);
  auto* const out = static_cast<float*>(call.out);
  const VF last = splat(static_cast<float>(table.size.width - 1));
  for (int i = 0, count = call.count; i < count; i += lanes) {
    store(Positions(hn::ConvertTo(Ints(), bounded(load(indices + i), last))).read(table.data), out + i);
  }
}

}  // namespace

Kernel find_sampler(Sampling sampling) {
  constexpr Kernel table[] = {sample<Sampling::nearest>, sample<Sampling::bilinear>,
                              sample<Sampling::bilinear_repeat>};
  return table[static_cast<int>(sampling)];
}

Kernel find_lookup() { return look_up; }

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {

HWY_EXPORT(find_sampler);
HWY_EXPORT(find_lookup);

Kernel sample_kernel(Sampling sampling) { return HWY_DYNAMIC_DISPATCH(find_sampler)(sampling); }
Kernel lookup_kernel() { return HWY_DYNAMIC_DISPATCH(find_lookup)(); }

}  // namespace halation
#endif
