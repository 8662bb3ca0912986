#include "engine/resample.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/sums.h"

namespace halation {
namespace {

bool moves_forward(const AxisMap& map) { return std::is_sorted(map.first.begin(), map.first.end()); }

class AxisFilter : public Stage {
 public:
  bool does_the_same(const Stage& other) const override {
    return typeid(other) == typeid(*this) && static_cast<const AxisFilter&>(other).map_ == map_;
  }

 protected:
  AxisFilter(AxisMap map, Size result, Precision samples) : map_(std::move(map)) {
    size = result;
    precision = samples;
    cost = static_cast<float>(map_.taps);
  }

  /// The sum for output i, whose taps lie along `axis`.
  WeightedSum sum_for(int i, Axis axis) const {
    std::vector<Term> terms;
    for (int t = 0; const float weight : map_.weights_of(i)) {
      if (weight != 0 || t == 0) terms.push_back(axis == down ? Term{t, 0, weight} : Term{0, t, weight});
      ++t;
    }
    return {precision, terms};
  }

  AxisMap map_;
  std::vector<WeightedSum> sums_;  ///< For each output of a period.
};

class DownFilter final : public AxisFilter {
 public:
  DownFilter(PlaneId source, const Channel& from, const AxisMap& map)
      : AxisFilter(map, {from.size.width, map.size}, from.precision) {
    inputs = {{.plane = source, .whole = !moves_forward(map)}};
    for (int i = 0; i < map.period(); ++i) sums_.push_back(sum_for(i, down));
    scratch_bytes = map.taps * sizeof(void*);
  }

  RowRange rows_read(std::size_t, int y) const override {
    return {map_.first_of(y), map_.first_of(y) + map_.taps - 1};
  }

  void run(const StageContext& context, int y) const override {
    auto* const rows = reinterpret_cast<const void**>(context.scratch);
    const int first = map_.first_of(y);
    for (int t = 0; t < map_.taps; ++t) rows[t] = context.planes[inputs[0].plane].row(first + t);
    sums_[y % sums_.size()].run(rows, 0, context.planes[outputs[0]].row(y), size.width);
  }

  const AxisMap* filter(Axis axis) const override { return axis == down ? &map_ : nullptr; }
  std::string describe() const override { return fmt::format("column filter, {} taps", map_.taps); }
};

enum class Pattern : std::uint8_t { sliding, halving, doubling, scattered };

Pattern pattern_of(const AxisMap& map) {
  if (map.period() == 1 && map.advance == 1) return Pattern::sliding;
  if (map.period() == 1 && map.advance == 2 && map.taps % 2 == 0) return Pattern::halving;
  if (map.period() == 2 && map.advance == 1 && map.taps == 2) return Pattern::doubling;
  return Pattern::scattered;
}

class AcrossFilter final : public AxisFilter {
 public:
  AcrossFilter(PlaneId source, const Channel& from, const AxisMap& map)
      : AxisFilter(map, {map.size, from.size.height}, from.precision), pattern_(pattern_of(map)) {
    if (pattern_ == Pattern::sliding) sums_.push_back(sum_for(0, across));
    if (pattern_ == Pattern::scattered) spread_out();
    const auto [lowest, highest] = std::minmax_element(map.first.begin(), map.first.end());
    const int end = *highest + (map.size - 1) / map.period() * map.advance + map.taps;
    inputs = {{source, std::max({0, -*lowest, end - from.size.width})}};
  }

  void run(const StageContext& context, int y) const override {
    const float* const in = context.planes[inputs[0].plane].row(y);
    float* const out = context.planes[outputs[0]].row(y);
    const auto start = [&](int output) -> const void* {
      return reinterpret_cast<const std::byte*>(in) + map_.first[output] * sample_bytes(precision);
    };
    const void* const first = start(0);
    switch (pattern_) {
      case Pattern::sliding:
        return sums_.front().run(&first, 0, out, size.width);
      case Pattern::halving:
        return sum_halving(precision, first, map_.weights, out, size.width);
      case Pattern::doubling:
        return sum_doubling(precision, first, start(1), map_.weights.data(), out, size.width);
      case Pattern::scattered:
        return sum_scattered(in, firsts_.data(), weights_.data(), map_.taps, out, size.width);
    }
  }

  const AxisMap* filter(Axis axis) const override { return axis == across ? &map_ : nullptr; }

  std::string describe() const override {
    constexpr const char* names[] = {"filter", "halving", "doubling", "resampling"};
    return fmt::format("row {}, {} taps", names[static_cast<int>(pattern_)], map_.taps);
  }

 private:
  void spread_out() {
    const int stride = round_up(map_.size);
    firsts_.assign(stride, map_.first_of(map_.size - 1));
    weights_.resize(std::size_t(stride) * map_.taps);
    for (int i = 0; i < map_.size; ++i) {
      firsts_[i] = map_.first_of(i);
      for (std::size_t t = 0; const float weight : map_.weights_of(i)) weights_[t++ * stride + i] = weight;
    }
  }

  Pattern pattern_;
  std::vector<std::int32_t> firsts_;
  std::vector<float> weights_;
};

template <class Filter>
Channel filtered(Graph& graph, const Channel& channel, const AxisMap& map, Size result) {
  if (channel.value.is_constant()) return {channel.value, result};
  auto stage = std::make_unique<Filter>(plane_of(graph, channel), channel, map);
  return {graph.read(graph.add_stage(std::move(stage))), result, channel.precision};
}

}  // namespace

Channel filter_across(Graph& graph, const Channel& channel, const AxisMap& map) {
  if (map.is_identity(channel.size.width)) return channel;
  const Channel source =
      pattern_of(map) == Pattern::scattered ? Channel{channel.value, channel.size} : channel;
  return filtered<AcrossFilter>(graph, source, map, {map.size, channel.size.height});
}

Channel filter_down(Graph& graph, const Channel& channel, const AxisMap& map) {
  if (map.is_identity(channel.size.height)) return channel;
  // Enlarging fuses into the work that follows, which saves writing the large plane and reading it again.
  if (map.size > channel.size.height && map.taps <= 4 && moves_forward(map) && !channel.value.is_constant()) {
    return {graph.read_filtered(plane_of(graph, channel), map),
            {channel.size.width, map.size},
            channel.precision};
  }
  return filtered<DownFilter>(graph, channel, map, {channel.size.width, map.size});
}

Channel resample(Graph& graph, const Channel& channel, const AxisMap& across, const AxisMap& down) {
  // Work along rows needs shuffles, so it is done where there are fewer rows.
  return down.size <= channel.size.height ? filter_across(graph, filter_down(graph, channel, down), across)
                                          : filter_down(graph, filter_across(graph, channel, across), down);
}

}  // namespace halation
