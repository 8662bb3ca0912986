#include "engine/tall_filter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "engine/resample.h"
#include "kernels/sums.h"

namespace halation {
namespace {

std::vector<Term> terms_of(const std::vector<float>& weights, int stride) {
  std::vector<Term> terms;
  terms.reserve(weights.size());
  for (int t = 0; const float weight : weights) terms.push_back({0, stride * t++, weight});
  return terms;
}

class TallFilter final : public Stage {
 public:
  TallFilter(PlaneId source, const Channel& from, const std::vector<float>& weights)
      : row_bytes_(round_up(from.size.width * sample_bytes(from.precision), 64)),
        sum_(from.precision, terms_of(weights, row_bytes_ / sample_bytes(from.precision))) {
    size = from.size;
    precision = from.precision;
    cost = static_cast<float>(weights.size());
    rows_at_once = std::clamp((size.height + 7) / 8, 2, 256);
    inputs = {{.plane = source, .whole = true}};
    scratch_bytes = (2 * rows_at_once + sum_.size()) * row_bytes_ + block_floats * sizeof(float);
  }

  void run(const StageContext& context, int y) const override {
    const int taps = static_cast<int>(sum_.size());
    const int rows = std::min(rows_at_once, size.height - y);
    std::byte* const in = context.scratch;
    std::byte* const out = in + (rows + taps) * row_bytes_;
    for (int i = 0; i < rows + taps; ++i)
      std::memcpy(in + i * row_bytes_, context.planes[inputs[0].plane].row(y + i - taps / 2), row_bytes_);
    const void* const start = in;
    sum_.run(&start, 0, out, rows * row_bytes_ / sample_bytes(precision));
    for (int i = 0; i < rows; ++i)
      std::memcpy(context.planes[outputs[0]].row(y + i), out + i * row_bytes_, row_bytes_);
  }

  std::string describe() const override { return fmt::format("column filter, {} taps", sum_.size()); }

  bool does_the_same(const Stage& other) const override {
    const auto* filter = dynamic_cast<const TallFilter*>(&other);
    return filter != nullptr && filter->sum_ == sum_;
  }

 private:
  int row_bytes_;
  WeightedSum sum_;
};

}  // namespace

Channel filter_tall(Graph& graph, const Channel& channel, const std::vector<float>& weights) {
  constexpr int widest_bytes = 256;
  if (channel.size.width * sample_bytes(channel.precision) > widest_bytes)
    return filter_down(graph, channel, AxisMap::convolution(channel.size.height, weights));
  auto stage = std::make_unique<TallFilter>(plane_of(graph, channel), channel, weights);
  return channel.with(graph.read(graph.add_stage(std::move(stage))));
}

}  // namespace halation
