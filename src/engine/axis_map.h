#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace halation {

enum Axis : std::uint8_t { across, down };

/// A linear filter along one axis: output i is a weighted sum of `taps` inputs from first_of(i) on, clamped
/// to the edge. The pattern repeats every `period` outputs, `advance` inputs further on.
struct AxisMap {
  int size = 0;  ///< Outputs.
  int taps = 1;
  int advance = 1;
  std::vector<std::int32_t> first;  ///< One for each output of a period.
  std::vector<float> weights;       ///< `taps` for each output of a period.

  int period() const { return static_cast<int>(first.size()); }
  int first_of(int i) const { return first[i % period()] + i / period() * advance; }
  std::span<const float> weights_of(int i) const {
    return std::span(weights).subspan(i % period() * taps, taps);
  }
  bool is_identity(int inputs) const {
    return size == inputs && taps == 1 && advance == 1 && first == std::vector{0};
  }
  bool operator==(const AxisMap&) const = default;

  /// The same odd number of weights around every pixel.
  static AxisMap convolution(int size, std::vector<float> weights);
  static AxisMap identity(int size) { return convolution(size, {1}); }
  static AxisMap gaussian(int size, double sigma);
  /// Interpolates at these positions, in input pixels with centres at half-integers.
  static AxisMap at_positions(std::span<const float> positions, int inputs, bool nearest);

  enum class Filter : std::uint8_t { nearest, area, bilinear, bicubic };
  /// Stretches `inputs` pixels over `size`. When it shrinks, filters other than nearest widen to match.
  static AxisMap scaling(int inputs, int size, Filter filter);
};

}  // namespace halation
