#include "kernels/sums.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {

void runs(const Term* terms, std::size_t size, std::ptrdiff_t offset, float* out, int count) {
  // Enough separate sums to hide the latency of an addition.
  constexpr int vectors = 8;
  for (std::ptrdiff_t x = 0; x < count; x += vectors * lanes) {
    VF sums[vectors];
    const float* run = terms[0].run + offset + x;
    VF weight = splat(terms[0].weight);
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) sums[v] = load(run + v * lanes) * weight;
    for (std::size_t t = 1; t < size; ++t) {
      run = terms[t].run + offset + x;
      weight = splat(terms[t].weight);
#pragma GCC unroll 8
      for (int v = 0; v < vectors; ++v) sums[v] = sums[v] + load(run + v * lanes) * weight;
    }
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) store(sums[v], out + x + v * lanes);
  }
}

void halving(const float* in, const float* weights, std::size_t taps, float* out, int count) {
  constexpr int vectors = 2;
  for (std::ptrdiff_t x = 0; x < count; x += vectors * lanes) {
    // Pairs of weights alternate across lanes, so that even and odd lanes need parting only once.
    VF sums[2 * vectors] = {splat(0), splat(0), splat(0), splat(0)};
    for (std::size_t t = 0; t < taps; t += 2) {
      const VF pair = hn::OddEven(splat(weights[t + 1]), splat(weights[t]));
#pragma GCC unroll 4
      for (int v = 0; v < 2 * vectors; ++v) sums[v] = sums[v] + load(in + 2 * x + t + v * lanes) * pair;
    }
#pragma GCC unroll 2
    for (int v = 0; v < vectors; ++v) {
      store(hn::ConcatEven(Floats(), sums[2 * v + 1], sums[2 * v]) +
                hn::ConcatOdd(Floats(), sums[2 * v + 1], sums[2 * v]),
            out + x + v * lanes);
    }
  }
}

void doubling(const float* even, const float* odd, const float* weights, float* out, int count) {
  const VF w[] = {splat(weights[0]), splat(weights[1]), splat(weights[2]), splat(weights[3])};
  for (std::ptrdiff_t x = 0; 2 * x < count; x += lanes) {
    hn::StoreInterleaved2(load(even + x) * w[0] + load(even + x + 1) * w[1],
                          load(odd + x) * w[2] + load(odd + x + 1) * w[3], Floats(), out + 2 * x);
  }
}

void stretching(const float* in, const float* weights, int period, float* out, int count) {
  for (int p = 0; p < period; p += lanes) {
    const VF w[] = {load(weights + p), load(weights + period + p), load(weights + 2 * period + p),
                    load(weights + 3 * period + p)};
    for (std::ptrdiff_t i = 0, x = p; x < count; ++i, x += period) {
      store(splat(in[i]) * w[0] + splat(in[i + 1]) * w[1] + splat(in[i + 2]) * w[2] + splat(in[i + 3]) * w[3],
            out + x);
    }
  }
}

void scattered(const float* in, const std::int32_t* first, const float* weights, int taps, float* out,
               int count) {
  const std::ptrdiff_t stride = round_up(count);
  for (std::ptrdiff_t x = 0; x < count; x += lanes) {
    const Positions positions(hn::LoadU(Ints(), first + x));
    VF sum = positions.read(in) * load(weights + x);
    for (int t = 1; t < taps; ++t) sum = sum + positions.read(in + t) * load(weights + t * stride + x);
    store(sum, out + x);
  }
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {

HWY_EXPORT(runs);
HWY_EXPORT(halving);
HWY_EXPORT(doubling);
HWY_EXPORT(stretching);
HWY_EXPORT(scattered);

void sum_runs(std::span<const Term> terms, std::ptrdiff_t offset, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(runs)(terms.data(), terms.size(), offset, out, count);
}

void sum_halving(const float* in, std::span<const float> weights, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(halving)(in, weights.data(), weights.size(), out, count);
}

void sum_doubling(const float* even, const float* odd, const float* weights, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(doubling)(even, odd, weights, out, count);
}

void sum_stretching(const float* in, const float* weights, int period, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(stretching)(in, weights, period, out, count);
}

void sum_scattered(const float* in, const std::int32_t* first, const float* weights, int taps, float* out,
                   int count) {
  HWY_DYNAMIC_DISPATCH(scattered)(in, first, weights, taps, out, count);
}

}  // namespace halation
#endif
