#pragma once

#include <array>
#include <vector>

#include "engine/stencil.h"

namespace halation {

/// The weights of a kernel around its centre, for designing filters.
class KernelGrid {
 public:
  KernelGrid(int reach_x, int reach_y);

  int reach(Axis axis) const { return reach_[axis]; }
  float& at(int dx, int dy) { return weights_[index(dx, dy)]; }
  float at(int dx, int dy) const { return weights_[index(dx, dy)]; }
  double total() const;

  /// Calls visit(dx, dy, weight) for every weight, in the order of taps.
  template <class Visit>
  void each(const Visit& visit) {
    float* weight = weights_.data();
    for (int dy = -reach_[down]; dy <= reach_[down]; ++dy) {
      for (int dx = -reach_[across]; dx <= reach_[across]; ++dx) visit(dx, dy, *weight++);
    }
  }

  /// Adds `factor` times another kernel, where the two overlap.
  void add(const KernelGrid& other, float factor);
  /// The kernel for a grid with half the resolution on one axis. With `sharpen`, it also offsets the blur
  /// that halving and doubling bring.
  KernelGrid reduced(Axis axis, bool sharpen) const;
  /// What this kernel amounts to between a halving and a doubling.
  KernelGrid expanded(Axis axis) const;
  /// Takes out the product of a row and a column of weights that comes closest to the kernel, and returns the
  /// two.
  std::array<std::vector<float>, 2> take_separable();
  /// The weights that are not zero.
  std::vector<Tap> taps() const;

 private:
  std::size_t index(int dx, int dy) const {
    return std::size_t(dy + reach_[down]) * (2 * reach_[across] + 1) + dx + reach_[across];
  }
  /// out[i] = sum over t of filter[t] * this[(i * in_step + t - centre) / out_step], where that divides.
  KernelGrid filtered(Axis axis, const std::vector<float>& filter, int in_step, int out_step) const;

  std::array<int, 2> reach_;
  std::vector<float> weights_;
};

}  // namespace halation
