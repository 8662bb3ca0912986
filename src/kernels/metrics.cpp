#include "kernels/metrics.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/metrics.cpp"
#include <hwy/foreach_target.h>

#include "kernels/metrics_filter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::metrics::HWY_NAMESPACE {
namespace {

template <class Sample>
HWY_INLINE VF as_floats(const Sample* samples) {
  if constexpr (std::is_same_v<Sample, float>) {
    return load(samples);
  } else {
    return hn::ConvertTo(Floats(), hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<Sample, Floats>(), samples)));
  }
}

template <class Sample>
void scale_samples(const std::uint8_t* bytes, int count, float gain, float divisor, float* to) {
  std::array<Sample, lanes> tail{};
  for (int i = 0; i < count; i += lanes) {
    const Sample* from = reinterpret_cast<const Sample*>(bytes) + i;
    if (i + lanes > count) {
      std::copy_n(from, count - i, tail.begin());
      from = tail.data();
    }
    const VF value = as_floats(from) * splat(gain);
    store(divisor == 1 ? value : value / splat(divisor), to + i);
  }
}

}  // namespace

// Floats come first and channels second, since Highway is slow to split vectors that are not full.
void widen(const std::uint8_t* samples, SampleType type, int channels, int count, float gain, float divisor,
           const std::array<float*, 4>& planes) {
  const auto scale = type == SampleType::u8    ? scale_samples<std::uint8_t>
                     : type == SampleType::u16 ? scale_samples<std::uint16_t>
                                               : scale_samples<float>;
  if (channels == 1) return scale(samples, count, gain, divisor, planes[0]);
  alignas(64) std::array<float, 4 * Patch::stride> mixed;
  scale(samples, count * channels, gain, divisor, mixed.data());
  for (int x = 0; x < count; x += lanes) {
    const float* from = &mixed[x * channels];
    VF first = splat(0), second = first, third = first, fourth = first;
    if (channels == 2) hn::LoadInterleaved2(Floats(), from, first, second);
    if (channels == 3) hn::LoadInterleaved3(Floats(), from, first, second, third);
    if (channels == 4) hn::LoadInterleaved4(Floats(), from, first, second, third, fourth);
    store(first, planes[0] + x);
    store(second, planes[1] + x);
    if (channels > 2) store(third, planes[2] + x);
    if (channels > 3) store(fourth, planes[3] + x);
  }
}

void map_differences(const Channels& a, const Channels& b, const std::array<float, 4>& weights, int rows,
                     Patch& largest, Patch& squared) {
  // Small enough that a tile's squares still sum to a finite float.
  constexpr float very_far = 1e12F;
  for_each_vector(rows, 0, [&](int at) HWY_ATTR {
    VF most = splat(0);
    VF sum = splat(0);
    for (int channel = 0; channel < 4; ++channel) {
      if (weights[channel] == 0) continue;
      const VF x = get(a[channel], at);
      const VF y = get(b[channel], at);
      const auto same = hn::Or(hn::Eq(x, y), hn::And(hn::IsNaN(x), hn::IsNaN(y)));
      VF gap = hn::Abs(x - y);
      gap = hn::IfThenZeroElse(same, hn::IfThenElse(hn::Lt(gap, splat(very_far)), gap, splat(very_far)));
      most = hn::Max(most, gap);
      sum += gap * gap * splat(weights[channel]);
    }
    put(largest, at, most);
    put(squared, at, sum);
  });
}

// In terms of the pictures' sum and difference, the index takes four filters rather than five, and is exactly
// one where they agree.
void map_ssim_loss(const Channels& a, const Channels& b, int channels, int rows, Scratch& scratch,
                   Patch& loss) {
  static constexpr auto window = bell<ssim_radius>(1 / (2 * 1.5 * 1.5));
  constexpr float twice_c1 = 2 * 0.01 * 0.01;
  constexpr float twice_c2 = 2 * 0.03 * 0.03;
  for (int channel = 0; channel < channels; ++channel) {
    for_each_vector(rows, ssim_radius, [&](int at) HWY_ATTR {
      const VF x = unit(get(a[channel], at));
      const VF y = unit(get(b[channel], at));
      // Centred on zero, so that less of the variance is lost to rounding.
      const VF sum = x + y - splat(1);
      const VF gap = x - y;
      put(scratch[0], at, sum);
      put(scratch[1], at, gap);
      put(scratch[2], at, sum * sum);
      put(scratch[3], at, gap * gap);
    });
    for (int i = 0; i < 4; ++i) filter_down(scratch[i], window, rows, scratch[4 + i]);
    for_each_vector(rows, 0, [&](int at) HWY_ATTR {
      const VF centred = filtered<across>(scratch[4], at, window);
      const VF sum = centred + splat(1);
      const VF gap = filtered<across>(scratch[5], at, window);
      const VF gap2 = gap * gap;
      const VF level = sum * sum + splat(twice_c1);
      const VF variance = filtered<across>(scratch[6], at, window) - centred * centred;
      const VF spread = variance + splat(twice_c2);
      const VF gap_spread = filtered<across>(scratch[7], at, window) - gap2;
      const VF index = (level - gap2) * (spread - gap_spread) / ((level + gap2) * (spread + gap_spread));
      const VF share = hn::Max(splat(1) - index, splat(0)) * splat(1.0F / channels);
      put(loss, at, channel == 0 ? share : get(loss, at) + share);
    });
  }
}

Pooled pool(const Patch& map, const Patch& counted, int rows, float threshold) {
  const Floats tag;
  Pooled pooled;
  for (int x = 0; x < tile_size.width; x += lanes) {
    VF sum = splat(0);
    VF most = splat(0);
    for (int at = x; at < rows * Patch::stride; at += Patch::stride) {
      const VF value = hn::IfThenZeroElse(hn::Eq(get(counted, at), splat(0)), get(map, at));
      sum += value;
      most = hn::Max(most, value);
      pooled.above += hn::CountTrue(tag, hn::Gt(value, splat(threshold)));
    }
    std::array<float, lanes> columns{};
    store(sum, columns.data());
    for (const float column : columns) pooled.sum += column;
    pooled.largest = std::max(pooled.largest, hn::GetLane(hn::MaxOfLanes(tag, most)));
  }
  return pooled;
}

}  // namespace halation::metrics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation::metrics {

HWY_EXPORT(widen);
HWY_EXPORT(map_differences);
HWY_EXPORT(map_ssim_loss);
HWY_EXPORT(pool);

void widen(const std::uint8_t* samples, SampleType type, int channels, int count, float gain, float divisor,
           const std::array<float*, 4>& planes) {
  HWY_DYNAMIC_DISPATCH(widen)(samples, type, channels, count, gain, divisor, planes);
}

void map_differences(const Channels& a, const Channels& b, const std::array<float, 4>& weights, int rows,
                     Patch& largest, Patch& squared) {
  HWY_DYNAMIC_DISPATCH(map_differences)(a, b, weights, rows, largest, squared);
}

void map_ssim_loss(const Channels& a, const Channels& b, int channels, int rows, Scratch& scratch,
                   Patch& loss) {
  HWY_DYNAMIC_DISPATCH(map_ssim_loss)(a, b, channels, rows, scratch, loss);
}

Pooled pool(const Patch& map, const Patch& counted, int rows, float threshold) {
  return HWY_DYNAMIC_DISPATCH(pool)(map, counted, rows, threshold);
}

}  // namespace halation::metrics
#endif
