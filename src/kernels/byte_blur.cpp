#include "kernels/byte_blur.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/byte_blur.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Shorts = hn::CappedTag<std::int16_t, 32>;

/// Runs `group(d, vectors, x)` over `count` samples without passing the end: the last group overlaps the one
/// before, and a row shorter than one goes sample by sample.
template <class Group>
HWY_INLINE void in_groups(int count, const Group& group) {
  constexpr int vectors = 4;
  constexpr int size = vectors * static_cast<int>(hn::MaxLanes(Shorts()));
  if (count < size) {
    for (int x = 0; x < count; ++x)
      group(hn::CappedTag<std::int16_t, 1>(), std::integral_constant<int, 1>(), x);
    return;
  }
  for (int x = 0; x < count; x += size)
    group(Shorts(), std::integral_constant<int, vectors>(), HWY_MIN(x, count - size));
}

/// `pair(k, v)` is the sum of the two samples k from the middle, in 64ths; `middle(v)` is the middle one.
template <int vectors, class D, class Middle, class Pair>
HWY_INLINE void weigh(D d, const std::int16_t* weights, int size, const Middle& middle, const Pair& pair,
                      hn::Vec<D>* sums) {
#pragma GCC unroll 4
  for (int v = 0; v < vectors; ++v) sums[v] = hn::MulFixedPoint15(middle(v), hn::Set(d, weights[0]));
  for (int k = 1; k < size; ++k) {
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v)
      sums[v] = sums[v] + hn::MulFixedPoint15(pair(k, v), hn::Set(d, weights[k]));
  }
}

}  // namespace

HWY_FLATTEN void bytes_down(const std::uint8_t* const* rows, const std::int16_t* weights, int size,
                            std::int16_t* out, int count) {
  in_groups(count, [&](auto d, auto number, std::ptrdiff_t x) HWY_ATTR {
    constexpr int vectors = decltype(number)::value;
    constexpr int lanes = static_cast<int>(hn::MaxLanes(decltype(d)()));
    const auto row = [&](int index, int v) HWY_ATTR {
      return hn::PromoteTo(d,
                           hn::LoadU(hn::Rebind<std::uint8_t, decltype(d)>(), rows[index] + x + v * lanes));
    };
    hn::Vec<decltype(d)> sums[vectors];
    weigh<vectors>(
        d, weights, size, [&](int v) HWY_ATTR { return hn::ShiftLeft<6>(row(0, v)); },
        [&](int k, int v) HWY_ATTR { return hn::ShiftLeft<6>(row(2 * k - 1, v) + row(2 * k, v)); }, sums);
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) hn::StoreU(sums[v], d, out + x + v * lanes);
  });
}

HWY_FLATTEN void bytes_across(const std::int16_t* in, int step, const std::int16_t* weights, int size,
                              std::uint8_t* out, int count) {
  in_groups(count, [&](auto d, auto number, std::ptrdiff_t x) HWY_ATTR {
    constexpr int vectors = decltype(number)::value;
    constexpr int lanes = static_cast<int>(hn::MaxLanes(decltype(d)()));
    const auto at = [&](int k, int v)
                        HWY_ATTR { return hn::LoadU(d, in + x + std::ptrdiff_t{k} * step + v * lanes); };
    hn::Vec<decltype(d)> sums[vectors];
    weigh<vectors>(
        d, weights, size, [&](int v) HWY_ATTR { return at(0, v); },
        [&](int k, int v) HWY_ATTR { return at(-k, v) + at(k, v); }, sums);
    const hn::Rebind<std::uint8_t, decltype(d)> narrow;
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) {
      hn::StoreU(hn::DemoteTo(narrow, hn::ShiftRight<6>(sums[v] + hn::Set(d, 32))), narrow,
                 out + x + v * lanes);
    }
  });
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {

HWY_EXPORT(bytes_down);
HWY_EXPORT(bytes_across);

void blur_bytes_down(const std::uint8_t* const* rows, std::span<const std::int16_t> weights,
                     std::int16_t* out, int count) {
  HWY_DYNAMIC_DISPATCH(bytes_down)(rows, weights.data(), static_cast<int>(weights.size()), out, count);
}

void blur_bytes_across(const std::int16_t* in, int step, std::span<const std::int16_t> weights,
                       std::uint8_t* out, int count) {
  HWY_DYNAMIC_DISPATCH(bytes_across)(in, step, weights.data(), static_cast<int>(weights.size()), out, count);
}

}  // namespace halation
#endif
