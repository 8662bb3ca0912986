#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/plane_view.h"

// Weighted sums, from which every linear filter is made. Terms are added in the order given. Each kernel
// rounds `count` up, by less than two vectors. In fixed point, weights lie between -1 and 1.

namespace halation {

struct Term {
  int run = 0;
  int shift = 0;
  float weight = 0;
};

class WeightedSum {
 public:
  /// There is at least one term.
  WeightedSum(Precision precision, std::span<const Term> terms);

  /// out[i] = sum of weight * starts[run][offset + shift + i].
  void run(const void* const* starts, int offset, void* out, int count) const;
  std::size_t size() const { return steps_.size(); }
  bool operator==(const WeightedSum&) const = default;

  /// Weights are held as the 32 bits that, repeated, fill a vector with them.
  struct Step {
    std::int32_t run;
    std::int32_t shift;
    std::uint32_t weight;

    bool operator==(const Step&) const = default;
  };
  /// Each fixed-point product is rounded, so many faint terms would lose dark colours. They are added in
  /// groups with their weights scaled up, and `gain` scales each group back down.
  struct Group {
    std::uint32_t end;
    std::uint32_t gain;

    bool operator==(const Group&) const = default;
  };

 private:
  Precision precision_;
  std::vector<Step> steps_;
  std::vector<Group> groups_;  ///< Empty if the terms are added as they are.
};

/// out[i] = sum over t of weights[t] * in[2i + t], for an even number of weights.
void sum_halving(Precision precision, const void* in, std::span<const float> weights, void* out, int count);

/// out[2i] = weights[0] * even[i] + weights[1] * even[i + 1], and out[2i + 1] likewise from `odd` and weights
/// 2, 3.
void sum_doubling(Precision precision, const void* even, const void* odd, const float* weights, void* out,
                  int count);

/// out[i] = sum over t of weights[t * round_up(count) + i] * in[first[i] + t].
void sum_scattered(const float* in, const std::int32_t* first, const float* weights, int taps, float* out,
                   int count);

}  // namespace halation
