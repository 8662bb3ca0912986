#include "kernels/beam.h"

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

  std::int32_t columns[lanes];
  std::int32_t rows[lanes];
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
    const VF dx = cell(x, size_.width, spot.columns);
    const VF dy = cell(y, size_.height, spot.rows);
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
  HWY_INLINE static VF cell(VF position, int size, std::int32_t* indices) {
    const VF inside = bounded(position, splat(float(size)));
    const VF whole = hn::Min(hn::Floor(inside), splat(float(size - 1)));
    hn::StoreU(truncated(whole), Ints(), indices);
    return whole + splat(0.5F) - inside;
  }

  float bloom_;
  Size size_;
  Bell<2> pixel_;
  Bell<1> scan_;
  Bell<2> glow_across_{glow_hardness_across};
  Bell<2> glow_down_{glow_hardness_down};
};

/// Spreads neighbouring pixels of a row over the lanes. A wide vector holds all the taps of a row, so one
/// load serves them. A narrow one loads four pixels for each tap, which take a cheaper shuffle.
class Spreader {
 public:
  static constexpr bool is_wide = lanes >= 16;
  /// The lanes' offsets lie below this.
  static constexpr int span = is_wide ? 8 : 4;

  HWY_INLINE explicit Spreader(VI offsets)
      : order_(is_wide ? offsets : offsets * hn::Set(Ints(), 0x04040404) + hn::Set(Ints(), 0x03020100)) {}

  HWY_INLINE VF read(const float* pixel, int k) const {
    if constexpr (is_wide) {
      return hn::TableLookupLanes(load(pixel - beam_reach),
                                  hn::IndicesFromVec(Floats(), order_ + hn::Set(Ints(), beam_reach + k)));
    }
    const hn::Repartition<std::uint8_t, Floats> bytes;
    return hn::BitCast(Floats(), hn::TableLookupBytes(hn::BitCast(bytes, hn::LoadDup128(Floats(), pixel + k)),
                                                      hn::BitCast(bytes, order_)));
  }

 private:
  VI order_;
};

/// Lanes that hit one row close together share their loads. Where the curve crosses to another row, the rest
/// take another turn.
HWY_INLINE void draw(const Spot& spot, const PlaneView* views, float* const* out, int x) {
  const float* const planes[] = {views[0].data, views[1].data, views[2].data};
  const std::ptrdiff_t stride = views[0].stride;
  const int height = views[0].size.height;
  auto waiting = hn::FirstN(Ints(), lanes);
  for (std::intptr_t lane = 0; lane >= 0; lane = hn::FindFirstTrue(Ints(), waiting)) {
    // Keeps the compiler from lifting the weights out of this loop, only to spill them.
    asm volatile("" : : "r"(&spot) : "memory");
    const int row = spot.rows[lane];
    const int column = spot.columns[lane];
    const VI offsets = hn::LoadU(Ints(), spot.columns) - hn::Set(Ints(), column);
    const VI apart =
        (offsets & hn::Set(Ints(), -Spreader::span)) | (hn::LoadU(Ints(), spot.rows) ^ hn::Set(Ints(), row));
    const auto near = apart == hn::Zero(Ints());
    const Spreader spreader(offsets & hn::Set(Ints(), Spreader::span - 1));

    std::ptrdiff_t pixels[5];
    pixels[2] = row * stride + column;
#pragma GCC unroll 2
    for (int j = 1; j <= 2; ++j) {
      pixels[2 - j] = pixels[3 - j] - (row >= j ? stride : 0);
      pixels[2 + j] = pixels[1 + j] + (row + j < height ? stride : 0);
    }

    // Two sums for each channel, to hide the latency of an addition.
    VF sums[2][3];
    int tap = 0;
#pragma GCC unroll 5
    for (int j = -2; j <= 2; ++j) {
      const std::ptrdiff_t pixel = pixels[j + 2];
#pragma GCC unroll 5
      for (int k = -reaches[j + 2]; k <= reaches[j + 2]; ++k, ++tap) {
#pragma GCC unroll 3
        for (int c = 0; c < 3; ++c) {
          const VF term = spreader.read(planes[c] + pixel, k) * spot.weights[tap];
          sums[tap % 2][c] = tap < 2 ? term : sums[tap % 2][c] + term;
        }
      }
    }
#pragma GCC unroll 3
    for (int c = 0; c < 3; ++c) {
      const VF light = sums[0][c] + sums[1][c];
      store(hn::IfThenElse(hn::RebindMask(Floats(), near), light, load(out[c] + x)), out[c] + x);
    }
    waiting = hn::AndNot(near, waiting);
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
      for (VF& power : spot.powers) power = rough_power_of_two(power);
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
