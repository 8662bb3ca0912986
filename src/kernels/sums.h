#pragma once

#include <cstdint>
#include <span>

#include "kernels/call.h"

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

/// out[2i] = sum over t of even[t] * in[i + t], and out[2i + 1] likewise with as many `odd` weights.
void sum_doubling(const float* in, std::span<const float> even, std::span<const float> odd, float* out,
                  int count);

/// out[i] = sum over t of weights[t * round_up(count) + i] * in[first[i] + t].
void sum_scattered(const float* in, const std::int32_t* first, const float* weights, int taps, float* out,
                   int count);

}  // namespace halation
