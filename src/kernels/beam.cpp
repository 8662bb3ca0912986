#include "kernels/beam.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/beam.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {
namespace {

/// The taps of rows -2 to 2 reach this far. Those further out weigh under 1/4000, less than a level even on
/// black.
constexpr int reaches[] = {1, 2, 2, 2, 1};
constexpr int tap_count = 21;

/// What one vector of positions reads. It is filled in over several short loops, since the CPU overlaps the
/// long chains of dependent steps only when they lie close together.
struct Spot {
  Spot() {}  // An implicit one would not be compiled for the SIMD target.

  VI column;
  VI row;
  VF powers[6];
  VF weights[tap_count];
};

/// Gaussian weights of the taps -reach..reach. Neighbouring taps differ by a ratio that needs one power.
template <int reach>
class Bell {
 public:
  explicit Bell(float hardness) : hardness_(hardness) {
    for (int k = 1; k <= reach; ++k) falloff_[k - 1] = power_of_two(splat(-hardness * float(k * k)));
  }

  HWY_INLINE VF log_middle(VF offset) const { return offset * offset * splat(-hardness_); }
  HWY_INLINE VF log_ratio(VF offset) const { return offset * splat(-2 * hardness_); }

  /// Fills weights[-reach..reach].
  HWY_INLINE void weigh(VF middle, VF ratio, VF* weights) const {
    const VF inverse = splat(1) / ratio;
    VF after = weights[0] = middle;
    VF before = middle;
#pragma GCC unroll 2
    for (int k = 1; k <= reach; ++k) {
      weights[k] = (after = after * ratio) * falloff_[k - 1];
      weights[-k] = (before = before * inverse) * falloff_[k - 1];
    }
  }

 private:
  float hardness_;
  VF falloff_[reach];
};

class Aim {
 public:
  Aim(const BeamShape& shape, Size size)
      : bloom_(shape.bloom), size_(size), pixel_(shape.pixel_hardness), scan_(shape.scan_hardness) {}

  /// Leaves the logarithms in the spot's powers.
  HWY_INLINE void locate(VF x, VF y, Spot& spot) const {
    const VF dx = cell(x, size_.width, spot.column);
    const VF dy = cell(y, size_.height, spot.row);
    spot.powers[0] = pixel_.log_ratio(dx);
    spot.powers[1] = glow_across_.log_ratio(dx);
    spot.powers[2] = scan_.log_middle(dy);
    spot.powers[3] = scan_.log_ratio(dy);
    spot.powers[4] = glow_down_.log_middle(dy);
    spot.powers[5] = glow_down_.log_ratio(dy);
  }

  HWY_INLINE void weigh(Spot& spot) const {
    VF storage[5 + 5 + 3 + 5];
    VF* const sharp = storage + 2;
    VF* const soft = storage + 5 + 2;
    VF* const lines = storage + 10 + 1;
    VF* const glow = storage + 13 + 2;
    pixel_.weigh(splat(1), spot.powers[0], sharp);
    glow_across_.weigh(splat(1), spot.powers[1], soft);
    scan_.weigh(spot.powers[2], spot.powers[3], lines);
    glow_down_.weigh(spot.powers[4] * splat(bloom_), spot.powers[5], glow);
    const VF three = splat(1) + (sharp[1] + sharp[-1]);
    const VF over_three = splat(1) / three;
    const VF over_five = splat(1) / (three + (sharp[2] + sharp[-2]));
    const VF over_soft = splat(1) / (splat(1) + (soft[1] + soft[-1]) + (soft[2] + soft[-2]));

    VF* weight = spot.weights;
#pragma GCC unroll 5
    for (int j = -2; j <= 2; ++j) {
      const bool is_outer = j == -2 || j == 2;
      const VF sharp_share = is_outer ? glow[j] * over_three : lines[j] * (j == 0 ? over_five : over_three);
      const VF soft_share = glow[j] * over_soft;
#pragma GCC unroll 5
      for (int k = -reaches[j + 2]; k <= reaches[j + 2]; ++k) {
        *weight++ = is_outer                        ? sharp[k] * sharp_share
                    : j != 0 && (k == -2 || k == 2) ? soft[k] * soft_share
                                                    : soft[k] * soft_share + sharp[k] * sharp_share;
      }
    }
  }

 private:
  static constexpr float glow_hardness_across = 1.5F;
  static constexpr float glow_hardness_down = 2;

  /// Finds the pixel hit, and returns the distance to its centre.
  HWY_INLINE static VF cell(VF position, int size, VI& index) {
    const VF inside = bounded(position, splat(float(size)));
    const VF whole = hn::Min(hn::Floor(inside), splat(float(size - 1)));
    index = truncated(whole);
    return whole + splat(0.5F) - inside;
  }

  float bloom_;
  Size size_;
  Bell<2> pixel_;
  Bell<1> scan_;
  Bell<2> glow_across_{glow_hardness_across};
  Bell<2> glow_down_{glow_hardness_down};
};

/// `read(c, j, k)` is the tap of channel c in row j and column k.
template <class Read>
HWY_INLINE void add_taps(const Spot& spot, const Read& read, float* const* out, int x) {
  // Two sums for each channel, to hide the latency of an addition.
  VF sums[2][3];
  int tap = 0;
#pragma GCC unroll 5
  for (int j = -2; j <= 2; ++j) {
#pragma GCC unroll 5
    for (int k = -reaches[j + 2]; k <= reaches[j + 2]; ++k, ++tap) {
#pragma GCC unroll 3
      for (int c = 0; c < 3; ++c) {
        const VF term = read(c, j, k) * spot.weights[tap];
        sums[tap % 2][c] = tap < 2 ? term : sums[tap % 2][c] + term;
      }
    }
  }
  for (int c = 0; c < 3; ++c) store(sums[0][c] + sums[1][c], out[c] + x);
}

HWY_INLINE void draw(const Spot& spot, const PlaneView* views, float* const* out, int x) {
  const float* const planes[] = {views[0].data, views[1].data, views[2].data};
  const int stride = static_cast<int>(views[0].stride);
  const int last_row = views[0].size.height - 1;
  const int row = hn::GetLane(spot.row);
  const std::ptrdiff_t column = hn::GetLane(spot.column);
  const VI offsets = spot.column - hn::Set(Ints(), int(column));
  const auto within = [&](int span) HWY_ATTR {
    return hn::AllTrue(
        Ints(), ((offsets & hn::Set(Ints(), -span)) | (spot.row ^ hn::Set(Ints(), row))) == hn::Zero(Ints()));
  };
  const auto first = [&](int c, int j, int k) {
    return planes[c] + std::clamp(row + j, 0, last_row) * std::ptrdiff_t{stride} + column + k;
  };

  // All three ways read the same floats; the closer the lanes' pixels lie, the cheaper the shuffle.
  if (within(4)) {
    const hn::Repartition<std::uint8_t, Floats> bytes;
    const auto order =
        hn::BitCast(bytes, offsets * hn::Set(Ints(), 0x04040404) + hn::Set(Ints(), 0x03020100));
    add_taps(
        spot,
        [&](int c, int j, int k) HWY_ATTR {
          return hn::BitCast(
              Floats(),
              hn::TableLookupBytes(hn::BitCast(bytes, hn::LoadDup128(Floats(), first(c, j, k))), order));
        },
        out, x);
  } else if (within(lanes)) {
    const auto order = hn::IndicesFromVec(Floats(), offsets);
    add_taps(
        spot, [&](int c, int j, int k) HWY_ATTR { return hn::TableLookupLanes(load(first(c, j, k)), order); },
        out, x);
  } else {
    add_taps(
        spot,
        [&](int c, int j, int k) HWY_ATTR {
          const VI clamped =
              hn::Min(hn::Max(spot.row + hn::Set(Ints(), j), hn::Zero(Ints())), hn::Set(Ints(), last_row));
          return hn::GatherIndex(Floats(), planes[c] + k, clamped * hn::Set(Ints(), stride) + spot.column);
        },
        out, x);
  }
}

}  // namespace

HWY_FLATTEN void beam(const BeamShape& shape, const PlaneView* views, const float* xs, const float* ys,
                      float* const* out, int count) {
  constexpr int batch = 8;
  const Aim aim(shape, views[0].size);
  Spot spots[batch];
  for (int x = 0; x < count; x += batch * lanes) {
    for (int v = 0; v < batch; ++v) aim.locate(load(xs + x + v * lanes), load(ys + x + v * lanes), spots[v]);
    for (Spot& spot : spots) {
#pragma GCC unroll 6
      for (VF& power : spot.powers) power = small_power_of_two(power);
    }
    for (Spot& spot : spots) aim.weigh(spot);
    for (int v = 0; v < batch; ++v) draw(spots[v], views, out, x + v * lanes);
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
