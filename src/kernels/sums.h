#pragma once

#include <cstdint>
#include <span>

#include "kernels/plane_view.h"

// Weighted sums, from which every linear filter is made. Terms are added in the order given. Each kernel
// reads and writes up to a block past `count`.

namespace halation {

struct Term {
  const float* run = nullptr;
  float weight = 0;
};

/// out[i] = sum of weight * run[offset + i]. There is at least one term.
void sum_runs(std::span<const Term> terms, std::ptrdiff_t offset, float* out, int count);

/// out[i] = sum over t of weights[t] * in[2i + t], for an even number of weights.
void sum_halving(const float* in, std::span<const float> weights, float* out, int count);

/// out[2i] = weights[0] * even[i] + weights[1] * even[i + 1], and out[2i + 1] likewise from `odd` and weights
/// 2, 3.
void sum_doubling(const float* even, const float* odd, const float* weights, float* out, int count);

/// Enlarges by a multiple of 16: out[period * i + p] = sum over t < 4 of weights[t * period + p] * in[i + t].
void sum_stretching(const float* in, const float* weights, int period, float* out, int count);

/// out[i] = sum over t of weights[t * round_up(count) + i] * in[first[i] + t].
void sum_scattered(const float* in, const std::int32_t* first, const float* weights, int taps, float* out,
                   int count);

}  // namespace halation
