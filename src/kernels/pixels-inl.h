// Between a frame's samples and vectors of floats.

#if defined(HALATION_KERNELS_PIXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HALATION_KERNELS_PIXELS_INL_H
#undef HALATION_KERNELS_PIXELS_INL_H
#else
#define HALATION_KERNELS_PIXELS_INL_H
#endif

#include <type_traits>

#include "kernels/math-inl.h"
#include "kernels/plane_view.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {

using Bytes = hn::Repartition<std::uint8_t, Floats>;

// Bytes can only be shuffled within 16, so 3-byte pixels travel four to each such part of a vector.
alignas(16) constexpr std::uint8_t spread_bytes[3][16] = {
    {0, 128, 128, 128, 3, 128, 128, 128, 6, 128, 128, 128, 9, 128, 128, 128},
    {1, 128, 128, 128, 4, 128, 128, 128, 7, 128, 128, 128, 10, 128, 128, 128},
    {2, 128, 128, 128, 5, 128, 128, 128, 8, 128, 128, 128, 11, 128, 128, 128}};
alignas(16) constexpr std::uint8_t triple_bytes[16] = {0, 0, 0, 4, 4, 4, 8, 8, 8, 12, 12, 12, 0, 0, 0, 0};
alignas(16) constexpr std::uint8_t close_bytes[16] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0};

// Up to two parts are moved one by one; more take one shuffle of words.
alignas(64) constexpr std::int32_t spread_words[16] = {0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11};
alignas(64) constexpr std::int32_t close_words[16] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0};

HWY_INLINE hn::Vec<Bytes> shuffled_words(hn::Vec<Bytes> bytes, const std::int32_t* order) {
  return hn::BitCast(Bytes(),
                     hn::TableLookupLanes(hn::BitCast(Ints(), bytes), hn::SetTableIndices(Ints(), order)));
}

template <class D>
HWY_INLINE hn::Vec<D> load_twelves(D d, const std::uint8_t* from) {
  if constexpr (hn::MaxLanes(D()) == 16) {
    return hn::LoadU(d, from);
  } else if constexpr (hn::MaxLanes(D()) == 32) {
    return hn::Combine(d, hn::LoadU(hn::Half<D>(), from + 12), hn::LoadU(hn::Half<D>(), from));
  } else {
    return shuffled_words(hn::LoadU(d, from), spread_words);
  }
}

template <class D>
HWY_INLINE void store_twelves(hn::Vec<D> bytes, D d, std::uint8_t* to) {
  if constexpr (hn::MaxLanes(D()) == 16) {
    hn::StoreU(bytes, d, to);
  } else if constexpr (hn::MaxLanes(D()) == 32) {
    const hn::Half<D> half;
    hn::StoreU(hn::LowerHalf(half, bytes), half, to);
    hn::StoreU(hn::UpperHalf(half, bytes), half, to + 12);
  } else {
    hn::StoreU(shuffled_words(bytes, close_words), d, to);
  }
}

/// The rounded level in the low bits of each lane, under a float's exponent.
HWY_INLINE VI level(VF value, VF white) {
  return hn::BitCast(Ints(), bounded(value, splat(1)) * white + splat(0x1p23F));
}

HWY_INLINE VF channel_of(hn::Vec<Bytes> twelves, int channel) {
  const auto bytes = hn::TableLookupBytesOr0(twelves, hn::LoadDup128(Bytes(), spread_bytes[channel]));
  return hn::ConvertTo(Floats(), hn::BitCast(Ints(), bytes));
}

HWY_INLINE void store_triples(VI words, const std::uint8_t* order, std::uint8_t* to) {
  store_twelves(hn::TableLookupBytes(hn::BitCast(Bytes(), words), hn::LoadDup128(Bytes(), order)), Bytes(),
                to);
}

/// A NaN offset gives black.
HWY_INLINE void offset_triples(const std::uint8_t* from, VF offset, std::uint8_t* to) {
  // Whole levels, whose second byte is their sign.
  const auto levels =
      hn::BitCast(Bytes(), hn::Min(hn::Max(offset, splat(-1)), splat(1)) * splat(255) + splat(rounder));
  const auto order = hn::LoadDup128(Bytes(), triple_bytes);
  const auto low = hn::TableLookupBytes(levels, order);
  const auto rise = hn::AndNot(hn::TableLookupBytes(levels, order + hn::Set(Bytes(), 1)), low);
  store_twelves(hn::SaturatedSub(hn::SaturatedAdd(load_twelves(Bytes(), from), rise), rise - low), Bytes(),
                to);
}

/// The first sample of each of a vector's pixels. It reads up to two vectors of pixels.
template <class Sample, int channels>
HWY_INLINE VF first_samples(const Sample* from) {
  const hn::Rebind<Sample, Floats> narrow;
  if constexpr (std::is_same_v<Sample, std::uint8_t> && channels == 3) {
    return channel_of(load_twelves(Bytes(), from), 0);
  } else if constexpr (sizeof(Sample) * channels == 4 && channels > 1) {
    const VI words = hn::BitCast(Ints(), hn::LoadU(hn::Repartition<Sample, Floats>(), from));
    return hn::ConvertTo(Floats(), words & hn::Set(Ints(), (1 << 8 * sizeof(Sample)) - 1));
  } else {
    hn::Vec<decltype(narrow)> first;
    [[maybe_unused]] hn::Vec<decltype(narrow)> others[3];
    if constexpr (channels == 1) first = hn::LoadU(narrow, from);
    if constexpr (channels == 2) hn::LoadInterleaved2(narrow, from, first, others[0]);
    if constexpr (channels == 3) hn::LoadInterleaved3(narrow, from, first, others[0], others[1]);
    if constexpr (channels == 4) hn::LoadInterleaved4(narrow, from, first, others[0], others[1], others[2]);
    if constexpr (std::is_same_v<Sample, float>) {
      return first;
    } else {
      return hn::ConvertTo(Floats(), hn::PromoteTo(Ints(), first));
    }
  }
}

template <class Sample>
HWY_INLINE auto narrowed(VF value, VF white) {
  if constexpr (std::is_same_v<Sample, float>) {
    return hn::IfThenElseZero(hn::Abs(value) > splat(0), value);
  } else {
    return hn::DemoteTo(hn::Rebind<Sample, Floats>(), level(value, white) & hn::Set(Ints(), 0xFFFF));
  }
}

template <int vectors>
HWY_INLINE void store_fixed(const VF* values, std::uint16_t* to) {
  const hn::Repartition<std::uint16_t, Floats> halves;
  const auto rounded = [&](int v) HWY_ATTR {
    return hn::BitCast(halves, values[v] * splat(fixed_white) + splat(rounder));
  };
#pragma GCC unroll 8
  for (int v = 0; v < vectors; v += 2)
    hn::StoreU(hn::ConcatEven(halves, rounded(v + 1), rounded(v)), halves, to + v * lanes);
}

template <int vectors>
HWY_INLINE void channel_to_fixed(const std::uint8_t* from, int channel, std::int16_t* to) {
  const hn::Repartition<std::int16_t, Floats> halves;
  const auto order = hn::LoadDup128(Bytes(), spread_bytes[channel]);
  const auto levels = [&](int v) HWY_ATTR {
    return hn::BitCast(halves, hn::TableLookupBytesOr0(load_twelves(Bytes(), from + 3 * v * lanes), order));
  };
#pragma GCC unroll 8
  for (int v = 0; v < vectors; v += 2) {
    hn::StoreU(hn::ConcatEven(halves, levels(v + 1), levels(v)) * hn::Set(halves, fixed_white / 255), halves,
               to + v * lanes);
  }
}

/// Interleaves a vector of pixels. It writes up to two vectors of pixels.
template <class Sample, int channels>
HWY_INLINE void store_pixels(VF a, VF b, VF c, VF d, VF white, Sample* to) {
  if constexpr (std::is_same_v<Sample, std::uint8_t> && channels >= 3) {
    const VI rgb = level(a, white) | hn::ShiftLeft<8>(level(b, white)) | hn::ShiftLeft<16>(level(c, white));
    if constexpr (channels == 4) {
      const VI rgba = (rgb & hn::Set(Ints(), 0xFFFFFF)) | hn::ShiftLeft<24>(level(d, white));
      hn::StoreU(hn::BitCast(Bytes(), rgba), Bytes(), to);
    } else {
      store_triples(rgb, close_bytes, to);
    }
  } else {
    const hn::Rebind<Sample, Floats> narrow;
    const auto of = [&](VF value) HWY_ATTR { return narrowed<Sample>(value, white); };
    if constexpr (channels == 1) hn::StoreU(of(a), narrow, to);
    if constexpr (channels == 2) hn::StoreInterleaved2(of(a), of(b), narrow, to);
    if constexpr (channels == 3) hn::StoreInterleaved3(of(a), of(b), of(c), narrow, to);
    if constexpr (channels == 4) hn::StoreInterleaved4(of(a), of(b), of(c), of(d), narrow, to);
  }
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
