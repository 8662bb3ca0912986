#include "engine/kernel_grid.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace halation {

KernelGrid::KernelGrid(int reach_x, int reach_y)
    : reach_{reach_x, reach_y}, weights_(std::size_t(2 * reach_x + 1) * (2 * reach_y + 1)) {}

double KernelGrid::total() const { return std::accumulate(weights_.begin(), weights_.end(), 0.0); }

void KernelGrid::add(const KernelGrid& other, float factor) {
  const int reach_x = std::min(reach_[across], other.reach_[across]);
  const int reach_y = std::min(reach_[down], other.reach_[down]);
  for (int dy = -reach_y; dy <= reach_y; ++dy) {
    float* const to = &at(0, dy);
    const float* const from = &other.weights_[other.index(0, dy)];
    for (int dx = -reach_x; dx <= reach_x; ++dx) to[dx] += factor * from[dx];
  }
}

KernelGrid KernelGrid::filtered(Axis axis, const std::vector<float>& filter, int in_step,
                                int out_step) const {
  const int center = static_cast<int>(filter.size() / 2);
  std::array<int, 2> reach = reach_;
  reach[axis] = (reach_[axis] * out_step + center) / in_step;
  KernelGrid result(reach[across], reach[down]);
  // Lines run along the other axis.
  const int length = 2 * reach[1 - axis] + 1;
  const std::size_t from_step = axis == down ? 1 : 2 * reach_[across] + 1;
  const std::size_t to_step = axis == down ? 1 : 2 * reach[across] + 1;
  const auto line = [&](const KernelGrid& grid, int i) {
    return axis == down ? grid.index(-grid.reach_[across], i) : grid.index(i, -grid.reach_[down]);
  };
  for (int i = -reach[axis]; i <= reach[axis]; ++i) {
    float* const to = &result.weights_[line(result, i)];
    for (int t = -center; t <= center; ++t) {
      const int position = i * in_step + t;
      if (position % out_step != 0 || std::abs(position / out_step) > reach_[axis]) continue;
      const float* const from = &weights_[line(*this, position / out_step)];
      const float weight = filter[t + center];
      for (int k = 0; k < length; ++k) to[k * to_step] += weight * from[k * from_step];
    }
  }
  return result;
}

KernelGrid KernelGrid::reduced(Axis axis, bool sharpen) const {
  const KernelGrid half = filtered(axis, {0.5F, 1, 0.5F}, 2, 1);
  return sharpen ? half.filtered(axis, {-0.25F, 1.5F, -0.25F}, 1, 1) : half;
}

KernelGrid KernelGrid::expanded(Axis axis) const {
  return filtered(axis, {1 / 64.F, 6 / 64.F, 15 / 64.F, 20 / 64.F, 15 / 64.F, 6 / 64.F, 1 / 64.F}, 1, 2);
}

std::array<std::vector<float>, 2> KernelGrid::take_separable() {
  // Alternating least squares, which is the power method for the first singular vectors.
  std::array<std::vector<float>, 2> factors = {std::vector<float>(2 * reach_[across] + 1, 1),
                                               std::vector<float>(2 * reach_[down] + 1, 1)};
  const Axis shorter = reach_[across] < reach_[down] ? across : down;
  factors[shorter][reach_[shorter]] = 2;
  for (int round = 0; round < 16; ++round) {
    const int axis = round % 2 == 0 ? 1 - shorter : shorter;
    const std::vector<float>& other = factors[1 - axis];
    const float energy = std::inner_product(other.begin(), other.end(), other.begin(), 1e-30F);
    std::fill(factors[axis].begin(), factors[axis].end(), 0);
    each([&](int dx, int dy, float weight) {
      const std::array index = {dx + reach_[across], dy + reach_[down]};
      factors[axis][index[axis]] += weight * other[index[1 - axis]];
    });
    for (float& factor : factors[axis]) factor /= energy;
  }
  // The column is applied first. With a gain of 1 it neither overflows fixed point nor wastes its range.
  float gain = 1e-30F;
  for (const float factor : factors[down]) gain += std::abs(factor);
  for (float& factor : factors[down]) factor /= gain;
  for (float& factor : factors[across]) factor *= gain;
  each([&](int dx, int dy, float& weight) {
    weight -= factors[across][dx + reach_[across]] * factors[down][dy + reach_[down]];
  });
  return factors;
}

std::vector<Tap> KernelGrid::taps() const {
  std::vector<Tap> taps;
  for (int dy = -reach_[down]; dy <= reach_[down]; ++dy) {
    for (int dx = -reach_[across]; dx <= reach_[across]; ++dx) {
      if (at(dx, dy) != 0) taps.push_back({dy, dx, at(dx, dy)});
    }
  }
  return taps;
}

}  // namespace halation
