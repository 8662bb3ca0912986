#include "kernels/beam.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/beam.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {
namespace {

/// Gaussian weights of the taps -reach..reach, relative to the middle one's. Neighbouring taps differ by a
/// ratio that needs one power.
template <int reach>
class Bell {
 public:
  explicit Bell(float hardness) : slope_(splat(-2 * hardness)) {
    for (int k = 1; k <= reach; ++k) falloff_[k - 1] = power_of_two(splat(-hardness * float(k * k)));
  }

  /// `offset` is from the position to the middle tap's centre. Fills weights[-reach..reach].
  HWY_INLINE void weigh(VF offset, VF middle, VF* weights) const {
    const VF ratio = power_of_two(slope_ * offset);
    const VF inverse = splat(1) / ratio;
    VF after = weights[0] = middle;
    VF before = middle;
#pragma GCC unroll 3
    for (int k = 1; k <= reach; ++k) {
      weights[k] = (after = after * ratio) * falloff_[k - 1];
      weights[-k] = (before = before * inverse) * falloff_[k - 1];
    }
  }

 private:
  VF slope_;
  VF falloff_[reach];
};

template <int reach>
HWY_INLINE VF inverse_sum(const VF* weights) {
  VF sum = weights[0];
#pragma GCC unroll 3
  for (int k = 1; k <= reach; ++k) sum = sum + (weights[k] + weights[-k]);
  return splat(1) / sum;
}

/// Adds one row's taps to the three sums.
template <int reach, class Weight>
HWY_INLINE void add_row(const float* const* planes, const Positions& at, const Weight& weight_of, VF* sums) {
  VF weights[2 * reach + 1];
#pragma GCC unroll 7
  for (int k = -reach; k <= reach; ++k) weights[k + reach] = weight_of(k);
#pragma GCC unroll 3
  for (int c = 0; c < 3; ++c) {
    VF row = splat(0);
    if (HWY_LIKELY(at.near())) {
#pragma GCC unroll 7
      for (int k = -reach; k <= reach; ++k) row = row + at.read_near(planes[c] + k) * weights[k + reach];
    } else {
      for (int k = -reach; k <= reach; ++k) row = row + at.read_far(planes[c] + k) * weights[k + reach];
    }
    sums[c] = sums[c] + row;
  }
}

}  // namespace

void beam(const BeamShape& shape, const PlaneView* views, const float* xs, const float* ys, float* const* out,
          int count) {
  constexpr float bloom_hardness_across = 1.5F;
  constexpr float bloom_hardness_down = 2;
  const Bell<2> pixel(shape.pixel_hardness);
  const Bell<3> glow_across(bloom_hardness_across);
  const Bell<1> scan(shape.scan_hardness);
  const Bell<2> glow_down(bloom_hardness_down);
  const float* const planes[] = {views[0].data, views[1].data, views[2].data};
  const Size size = views[0].size;
  const VI stride = hn::Set(Ints(), static_cast<int>(views[0].stride));
  const VI last_row = hn::Set(Ints(), size.height - 1);

  for (int i = 0; i < count; i += lanes) {
    const VF x = bounded(load(xs + i), splat(float(size.width)));
    const VF y = bounded(load(ys + i), splat(float(size.height)));
    const VI column = hn::Min(hn::ConvertTo(Ints(), x), hn::Set(Ints(), size.width - 1));
    const VI row = hn::Min(hn::ConvertTo(Ints(), y), last_row);
    const VF dx = hn::ConvertTo(Floats(), column) + splat(0.5F) - x;
    const VF dy = hn::ConvertTo(Floats(), row) + splat(0.5F) - y;

    VF storage[5 + 7 + 3 + 5];
    VF* const sharp = storage + 2;
    VF* const soft = storage + 5 + 3;
    VF* const lines = storage + 12 + 1;
    VF* const glow = storage + 15 + 2;
    pixel.weigh(dx, splat(1), sharp);
    glow_across.weigh(dx, splat(1), soft);
    scan.weigh(dy, power_of_two(dy * dy * splat(-shape.scan_hardness)), lines);
    glow_down.weigh(dy, power_of_two(dy * dy * splat(-bloom_hardness_down)) * splat(shape.bloom), glow);
    const VF over_three = inverse_sum<1>(sharp);
    const VF over_five = inverse_sum<2>(sharp);
    const VF over_seven = inverse_sum<3>(soft);

    VF sums[3] = {splat(0), splat(0), splat(0)};
#pragma GCC unroll 5
    for (int j = -2; j <= 2; ++j) {
      const Positions at(hn::Min(hn::Max(row + hn::Set(Ints(), j), hn::Zero(Ints())), last_row) * stride +
                         column);
      if (j == -2 || j == 2) {
        const VF share = glow[j] * over_five;
        add_row<2>(
            planes, at, [&](int k) HWY_ATTR { return sharp[k] * share; }, sums);
        continue;
      }
      const VF soft_share = glow[j] * over_seven;
      const VF sharp_share = lines[j] * (j == 0 ? over_five : over_three);
      const int reach = j == 0 ? 2 : 1;
      add_row<3>(
          planes, at,
          [&](int k) HWY_ATTR {
            return k < -reach || k > reach ? soft[k] * soft_share
                                           : soft[k] * soft_share + sharp[k] * sharp_share;
          },
          sums);
    }
    for (int c = 0; c < 3; ++c) store(sums[c], out[c] + i);
  }
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {

HWY_EXPORT(beam);

void draw_beam(const BeamShape& shape, const std::array<PlaneView, 3>& planes, const float* xs,
               const float* ys, const std::array<float*, 3>& out, int count) {
  HWY_DYNAMIC_DISPATCH(beam)(shape, planes.data(), xs, ys, out.data(), count);
}

}  // namespace halation
#endif
