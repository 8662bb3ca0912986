// The separable filters of SSIM and FLIP. Included once for each SIMD target.
#if defined(HALATION_KERNELS_METRICS_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HALATION_KERNELS_METRICS_FILTER_INL_H
#undef HALATION_KERNELS_METRICS_FILTER_INL_H
#else
#define HALATION_KERNELS_METRICS_FILTER_INL_H
#endif

#include "kernels/math-inl.h"
#include "kernels/metrics.h"

HWY_BEFORE_NAMESPACE();
namespace halation::metrics::HWY_NAMESPACE {

using namespace halation::HWY_NAMESPACE;
static_assert(Patch::padding % lanes == 0);

/// The weights of a filter from its centre outwards.
template <std::size_t Radius>
using Taps = std::array<float, Radius + 1>;

HWY_INLINE VF get(const Patch& patch, int at) { return load(patch.row(0) + at); }
HWY_INLINE void put(Patch& patch, int at, VF value) { store(value, patch.row(0) + at); }
HWY_INLINE VF unit(VF value) { return bounded(value, splat(1)); }

/// Calls `visit` with the place of each vector in a tile's `rows` and `extra` more above and below.
template <class Visit>
HWY_INLINE void for_each_vector(int rows, int extra, const Visit& visit) {
  const int end = (rows + extra) * Patch::stride - Patch::padding;
  for (int at = -extra * Patch::stride - Patch::padding; at < end; at += lanes) visit(at);
}

enum class Symmetry : bool { even, odd };
constexpr int across = 1;
constexpr int down = Patch::stride;

/// Filters at one place, `across` or `down`.
template <int Step, Symmetry Kind = Symmetry::even, std::size_t Count>
HWY_INLINE VF filtered(const Patch& patch, int at, const std::array<float, Count>& taps) {
  VF sum = get(patch, at) * splat(taps[0]);
#pragma GCC unroll 16
  for (int i = 1; i < int{Count}; ++i) {
    const VF after = get(patch, at + i * Step);
    const VF before = get(patch, at - i * Step);
    const VF pair = Kind == Symmetry::even ? after + before : after - before;
    sum += pair * splat(taps[i]);
  }
  return sum;
}

/// The first pass of a separable filter. The second, `across`, is taken where its result is used.
template <Symmetry Kind = Symmetry::even, std::size_t Count>
void filter_down(const Patch& from, const std::array<float, Count>& taps, int rows, Patch& to) {
  for_each_vector(rows, 0, [&](int at) HWY_ATTR { put(to, at, filtered<down, Kind>(from, at, taps)); });
}

/// e to the power `x`, from -100 to 0, for weights that are fixed when compiling and so owe nothing to libm.
constexpr double decay(double x) {
  double sum = 1;
  double term = 1;
  for (int i = 1; i < 300; ++i) sum += term *= -x / i;
  return 1 / sum;
}

/// The sum of exp(-rate x^2) from -radius to radius.
constexpr double bell_area(int radius, double rate) {
  double area = 1;
  for (int x = 1; x <= radius; ++x) area += 2 * decay(-rate * x * x);
  return area;
}

/// exp(-rate x^2), scaled to sum to one.
template <int Radius>
constexpr Taps<Radius> bell(double rate) {
  Taps<Radius> taps{};
  for (int x = 0; x <= Radius; ++x) taps[x] = float(decay(-rate * x * x) / bell_area(Radius, rate));
  return taps;
}

}  // namespace halation::metrics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
