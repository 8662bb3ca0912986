// FLIP for low dynamic range, after "FLIP: A Difference Evaluator for Alternating Images" (Andersson,
// Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, 2020). Every filter in it is a sum of separable
// ones.

#include <numbers>

#include "kernels/metrics.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/metrics_flip.cpp"
#include <hwy/foreach_target.h>

#include "kernels/metrics_filter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::metrics::HWY_NAMESPACE {
namespace {

using std::numbers::pi;

/// A 4K screen 0.7 m wide, seen from 0.7 m.
constexpr double pixels_per_degree = 3840 * pi / 180;

/// The rate in pixels of a contrast sensitivity function with the paper's parameter `b`.
constexpr double sensitivity(double b) { return pi * pi / (b * pixels_per_degree * pixels_per_degree); }

/// The weight of one of the blue-yellow filter's two Gaussians: a / sqrt(b), times its area.
constexpr double blue_yellow_weight(double a, double root_b) {
  const double area = bell_area(margin, sensitivity(root_b * root_b));
  return a / root_b * area * area;
}

constexpr auto achromatic = bell<margin>(sensitivity(0.0047));
constexpr auto red_green = bell<margin>(sensitivity(0.0053));
constexpr auto blue_yellow_wide = bell<margin>(sensitivity(0.04));
constexpr auto blue_yellow_narrow = bell<margin>(sensitivity(0.025));
constexpr float wide_share =
    blue_yellow_weight(34.1, 0.2) / (blue_yellow_weight(34.1, 0.2) + blue_yellow_weight(13.5, 0.158113883));

constexpr double feature_sigma = 0.5 * 0.082 * pixels_per_degree;
constexpr int feature_radius = 9;
constexpr auto feature_bell = bell<feature_radius>(1 / (2 * feature_sigma * feature_sigma));

/// The first or second derivative of the Gaussian, with its positive and its negative weights each summing to
/// one.
constexpr Taps<feature_radius> derivative(int order) {
  Taps<feature_radius> taps{};
  float positive = 0;
  float negative = 0;
  for (int x = 0; x <= feature_radius; ++x) {
    taps[x] = feature_bell[x] * (order == 1 ? x : x * x / (feature_sigma * feature_sigma) - 1);
    (taps[x] < 0 ? negative : positive) += taps[x] * (order == 2 && x > 0 ? 2 : 1);
  }
  for (float& tap : taps) tap /= tap < 0 ? -negative : positive;
  return taps;
}

constexpr auto edge = derivative(1);
constexpr auto point = derivative(2);

HWY_INLINE VF power(VF base, VF exponent) { return power_of_two(logarithm_two(base) * exponent); }
HWY_INLINE VF length(VF x, VF y) { return hn::Sqrt(x * x + y * y); }

HWY_INLINE VF linear_light(VF srgb) {
  const VF curved = power((srgb + splat(0.055F)) * splat(1 / 1.055F), splat(2.4F));
  return hn::IfThenElse(srgb > splat(0.04045F), curved, srgb * splat(1 / 12.92F));
}

using Matrix = std::array<float, 9>;
/// Between linear sRGB and XYZ over D65's white.
constexpr Matrix to_xyz = {0.4339499F, 0.3762098F, 0.1898403F, 0.2126729F, 0.7151522F,
                           0.0721750F, 0.0177566F, 0.1094680F, 0.8727755F};
constexpr Matrix to_rgb = {3.0799545F, -1.5371385F, -0.5428159F, -0.9212583F, 1.8760108F,
                           0.0452474F, 0.0528874F,  -0.2040259F, 1.1511385F};

HWY_INLINE void transform(const Matrix& m, VF& x, VF& y, VF& z) {
  const VF first = x * splat(m[0]) + y * splat(m[1]) + z * splat(m[2]);
  const VF second = x * splat(m[3]) + y * splat(m[4]) + z * splat(m[5]);
  z = x * splat(m[6]) + y * splat(m[7]) + z * splat(m[8]);
  x = first;
  y = second;
}

HWY_INLINE VF lab_curve(VF t) {
  constexpr float knee = 6.0F / 29;
  const VF straight = t * splat(1 / (3 * knee * knee)) + splat(4.0F / 29);
  return hn::IfThenElse(t > splat(knee * knee * knee), power(t, splat(1.0F / 3)), straight);
}

/// From linear RGB to L*a*b*, with the Hunt effect: dark colours look less colourful.
HWY_INLINE void to_hunt_lab(VF& x, VF& y, VF& z) {
  transform(to_xyz, x, y, z);
  const VF fx = lab_curve(x), fy = lab_curve(y), fz = lab_curve(z);
  x = splat(116) * fy - splat(16);
  y = splat(5) * (fx - fy) * x;
  z = splat(2) * (fy - fz) * x;
}

/// The compressed HyAB distance.
HWY_INLINE VF colour_distance(VF l, VF a, VF b) { return power(hn::Abs(l) + length(a, b), splat(0.7F)); }

/// The distance from green to blue, which the paper takes as the largest.
HWY_INLINE VF farthest_colours() {
  VF l1 = splat(0), a1 = splat(1), b1 = splat(0), l2 = splat(0), a2 = splat(0), b2 = splat(1);
  to_hunt_lab(l1, a1, b1);
  to_hunt_lab(l2, a2, b2);
  return colour_distance(l1 - l2, a1 - a2, b1 - b2);
}

// The patches of Scratch. `percepts` starts five for each picture.
enum : int { luminance, opponent_x, opponent_z, half_filtered, percepts = half_filtered + 4 };
enum : int { lab_l, lab_a, lab_b, edges, points, percept_count };

/// Fills `seen` with the colours as the eye blurs them, and the strengths of edges and points.
void perceive(const Channels& picture, bool translucent, float backdrop, int rows, Scratch& scratch,
              Patch* seen) {
  for_each_vector(rows, margin, [&](int at) HWY_ATTR {
    const VF alpha = translucent ? unit(get(picture[3], at)) : splat(1);
    const VF behind = (splat(1) - alpha) * splat(backdrop);
    VF x = linear_light(unit(get(picture[0], at)) * alpha + behind);
    VF y = linear_light(unit(get(picture[1], at)) * alpha + behind);
    VF z = linear_light(unit(get(picture[2], at)) * alpha + behind);
    transform(to_xyz, x, y, z);
    // YCxCz, less the scales and the offset, which pass through the filters unchanged.
    put(scratch[luminance], at, y);
    put(scratch[opponent_x], at, x - y);
    put(scratch[opponent_z], at, y - z);
  });

  Patch* half = &scratch[half_filtered];
  filter_down(scratch[luminance], achromatic, rows, half[0]);
  filter_down(scratch[opponent_x], red_green, rows, half[1]);
  filter_down(scratch[opponent_z], blue_yellow_wide, rows, half[2]);
  filter_down(scratch[opponent_z], blue_yellow_narrow, rows, half[3]);
  for_each_vector(rows, 0, [&](int at) HWY_ATTR {
    VF y = filtered<across>(half[0], at, achromatic);
    VF x = y + filtered<across>(half[1], at, red_green);
    VF z = y - filtered<across>(half[2], at, blue_yellow_wide) * splat(wide_share) -
           filtered<across>(half[3], at, blue_yellow_narrow) * splat(1 - wide_share);
    transform(to_rgb, x, y, z);
    x = unit(x), y = unit(y), z = unit(z);
    to_hunt_lab(x, y, z);
    put(seen[lab_l], at, x);
    put(seen[lab_a], at, y);
    put(seen[lab_b], at, z);
  });

  filter_down(scratch[luminance], feature_bell, rows, half[0]);
  filter_down<Symmetry::odd>(scratch[luminance], edge, rows, half[1]);
  filter_down(scratch[luminance], point, rows, half[2]);
  for_each_vector(rows, 0, [&](int at) HWY_ATTR {
    put(seen[edges], at,
        length(filtered<across, Symmetry::odd>(half[0], at, edge),
               filtered<across>(half[1], at, feature_bell)));
    put(seen[points], at,
        length(filtered<across>(half[0], at, point), filtered<across>(half[2], at, feature_bell)));
  });
}

}  // namespace

void map_flip(const Channels& a, const Channels& b, bool translucent, int rows, Scratch& scratch,
              Patch& error) {
  Patch* seen_a = &scratch[percepts];
  Patch* seen_b = seen_a + percept_count;
  // The first 40% of the range of distances takes 95% of the range of errors.
  const VF farthest = farthest_colours();
  const VF knee = farthest * splat(0.4F);
  const VF steep = splat(0.95F) / knee;
  const VF shallow = splat(0.05F) / (farthest - knee);

  for (int backdrop = 0; backdrop <= int{translucent}; ++backdrop) {
    perceive(a, translucent, backdrop, rows, scratch, seen_a);
    perceive(b, translucent, backdrop, rows, scratch, seen_b);
    for_each_vector(rows, 0, [&](int at) HWY_ATTR {
      const auto gap = [&](int percept)
                           HWY_ATTR { return get(seen_a[percept], at) - get(seen_b[percept], at); };
      const VF distance = colour_distance(gap(lab_l), gap(lab_a), gap(lab_b));
      const VF colour =
          hn::IfThenElse(distance < knee, distance * steep, splat(0.95F) + (distance - knee) * shallow);
      const VF feature = hn::Sqrt(greater(hn::Abs(gap(edges)), hn::Abs(gap(points))) *
                                  splat(1 / std::numbers::sqrt2_v<float>));
      const VF flip = unit(power(colour, splat(1) - feature));
      put(error, at, backdrop == 0 ? flip : greater(flip, get(error, at)));
    });
  }
}

}  // namespace halation::metrics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation::metrics {

HWY_EXPORT(map_flip);

void map_flip(const Channels& a, const Channels& b, bool translucent, int rows, Scratch& scratch,
              Patch& error) {
  HWY_DYNAMIC_DISPATCH(map_flip)(a, b, translucent, rows, scratch, error);
}

}  // namespace halation::metrics
#endif
