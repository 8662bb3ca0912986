#include "kernels/pixels.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pixels.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {
namespace {

using Bytes = hn::Repartition<std::uint8_t, Floats>;

// Shuffles between 3-byte pixels and one pixel a lane. Bytes move only within 16, so words move first or
// last.
alignas(64) constexpr std::int32_t spread_words[16] = {0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12};
alignas(16) constexpr std::uint8_t spread_bytes[16] = {0, 128, 128, 128, 3, 128, 128, 128,
                                                       6, 128, 128, 128, 9, 128, 128, 128};
alignas(16) constexpr std::uint8_t close_bytes[16] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0};

HWY_INLINE VI close_words() {
  alignas(64) constexpr std::int32_t order[16] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0};
  return hn::Load(Ints(), order) & hn::Set(Ints(), lanes - 1);
}

/// A vector's load or store may touch this many pixels.
constexpr int touched = 2 * lanes;

template <class Sample, int channels>
HWY_INLINE VF first_samples(const Sample* from) {
  const hn::Rebind<Sample, Floats> narrow;
  if constexpr (std::is_same_v<Sample, std::uint8_t> && channels == 3) {
    const VI words = hn::TableLookupLanes(hn::BitCast(Ints(), hn::LoadU(Bytes(), from)),
                                          hn::SetTableIndices(Ints(), spread_words));
    const auto bytes =
        hn::TableLookupBytesOr0(hn::BitCast(Bytes(), words), hn::LoadDup128(Bytes(), spread_bytes));
    return hn::ConvertTo(Floats(), hn::BitCast(Ints(), bytes));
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

template <class Sample, int channels>
HWY_INLINE void unpack_run(const Sample* from, VF scale, float* out, std::ptrdiff_t count) {
#pragma GCC unroll 2
  for (std::ptrdiff_t x = 0; x < count; x += lanes) {
    store(first_samples<Sample, channels>(from + x * channels) * scale, out + x);
  }
}

/// How many of a call's pixels whole vectors can cover without passing the row's end.
HWY_INLINE int safe_count(const Call& call) {
  return std::min(round_up(call.count, lanes), std::max(call.remaining - lanes, 0) / lanes * lanes);
}

template <class Sample, int channels>
void unpack(const Call& call) {
  const auto& layout = *static_cast<const SampleLayout*>(call.context);
  const auto* const from = static_cast<const Sample*>(call.in[0]);
  auto* const out = static_cast<float*>(call.out);
  const VF scale = splat(1 / layout.white);
  const int safe = safe_count(call);
  unpack_run<Sample, channels>(from + layout.channel, scale, out, safe);
  if (safe >= call.count) return;
  Sample tail[2 * touched * channels] = {};
  std::memcpy(tail, from + safe * channels, sizeof(Sample) * channels * (call.count - safe));
  unpack_run<Sample, channels>(tail + layout.channel, scale, out + safe, call.count - safe);
}

/// The rounded level in the low bits of each lane, under a float's exponent.
HWY_INLINE VI level(const float* from, VF white) {
  return hn::BitCast(Ints(), bounded(load(from), splat(1)) * white + splat(0x1p23F));
}

template <class Sample>
HWY_INLINE auto narrowed(const float* from, VF white) {
  if constexpr (std::is_same_v<Sample, float>) {
    const VF value = load(from);
    return hn::IfThenElseZero(hn::Abs(value) > splat(0), value);
  } else {
    return hn::DemoteTo(hn::Rebind<Sample, Floats>(), level(from, white) & hn::Set(Ints(), 0xFFFF));
  }
}

template <class Sample, int channels>
HWY_INLINE void pack_run(std::array<const float*, 4> in, VF white, Sample* out, std::ptrdiff_t count) {
  const hn::Rebind<Sample, Floats> narrow;
  for (std::ptrdiff_t x = 0; x < count; x += lanes) {
    Sample* const to = out + x * channels;
    if constexpr (std::is_same_v<Sample, std::uint8_t> && channels >= 3) {
      const VI rgb = level(in[0] + x, white) | hn::ShiftLeft<8>(level(in[1] + x, white)) |
                     hn::ShiftLeft<16>(level(in[2] + x, white));
      VI words;
      if constexpr (channels == 4) {
        words = (rgb & hn::Set(Ints(), 0xFFFFFF)) | hn::ShiftLeft<24>(level(in[3] + x, white));
      } else {
        const auto closed =
            hn::TableLookupBytes(hn::BitCast(Bytes(), rgb), hn::LoadDup128(Bytes(), close_bytes));
        words = hn::TableLookupLanes(hn::BitCast(Ints(), closed), hn::IndicesFromVec(Ints(), close_words()));
      }
      hn::StoreU(hn::BitCast(Bytes(), words), Bytes(), to);
    } else {
      hn::Vec<decltype(narrow)> v[channels];
      for (int c = 0; c < channels; ++c) v[c] = narrowed<Sample>(in[c] + x, white);
      if constexpr (channels == 1) hn::StoreU(v[0], narrow, to);
      if constexpr (channels == 2) hn::StoreInterleaved2(v[0], v[1], narrow, to);
      if constexpr (channels == 3) hn::StoreInterleaved3(v[0], v[1], v[2], narrow, to);
      if constexpr (channels == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], narrow, to);
    }
  }
}

template <class Sample, int channels>
void pack(const Call& call) {
  const VF white = splat(static_cast<const SampleLayout*>(call.context)->white);
  auto* const out = static_cast<Sample*>(call.out);
  std::array<const float*, 4> in{};
  for (int c = 0; c < channels; ++c) in[c] = static_cast<const float*>(call.in[c]);
  const int safe = safe_count(call);
  pack_run<Sample, channels>(in, white, out, safe);
  if (safe >= call.count) return;
  Sample tail[2 * touched * channels];
  for (int c = 0; c < channels; ++c) in[c] += safe;
  pack_run<Sample, channels>(in, white, tail, call.count - safe);
  std::memcpy(out + safe * channels, tail, sizeof(Sample) * channels * (call.count - safe));
}

template <class Sample>
Kernel find_for(int channels, bool packing) {
  constexpr Kernel table[2][4] = {
      {unpack<Sample, 1>, unpack<Sample, 2>, unpack<Sample, 3>, unpack<Sample, 4>},
      {pack<Sample, 1>, pack<Sample, 2>, pack<Sample, 3>, pack<Sample, 4>}};
  return table[packing ? 1 : 0][channels - 1];
}

}  // namespace

Kernel find_converter(const SampleLayout& layout, bool packing) {
  if (layout.type == SampleType::u8) return find_for<std::uint8_t>(layout.channels, packing);
  if (layout.type == SampleType::u16) return find_for<std::uint16_t>(layout.channels, packing);
  return find_for<float>(layout.channels, packing);
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {

HWY_EXPORT(find_converter);

Kernel unpack_kernel(const SampleLayout& layout) {
  return HWY_DYNAMIC_DISPATCH(find_converter)(layout, false);
}
Kernel pack_kernel(const SampleLayout& layout) { return HWY_DYNAMIC_DISPATCH(find_converter)(layout, true); }

}  // namespace halation
#endif
