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
  AxisFilter(AxisMap map, Size result) : map_(std::move(map)) {
    size = result;
    cost = static_cast<float>(map_.taps);
    scratch_bytes = map_.taps * sizeof(Term);
  }

  /// The weighted sum for output i, whose tap at input position p is the run at `run_at(p)`.
  template <class RunAt>
  void sum(const StageContext& context, int i, float* out, const RunAt& run_at) const {
    auto* const terms = reinterpret_cast<Term*>(context.scratch);
    std::size_t count = 0;
    int position = map_.first_of(i);
    for (const float weight : map_.weights_of(i)) {
      if (weight != 0) terms[count++] = {run_at(position), weight};
      ++position;
    }
    sum_runs({terms, count}, 0, out, size.width);
  }

  AxisMap map_;
};

class DownFilter final : public AxisFilter {
 public:
  DownFilter(PlaneId source, Size from, const AxisMap& map) : AxisFilter(map, {from.width, map.size}) {
    inputs = {{.plane = source, .whole = !moves_forward(map)}};
  }

  RowRange rows_read(std::size_t, int y) const override {
    return {map_.first_of(y), map_.first_of(y) + map_.taps - 1};
  }

  void run(const StageContext& context, int y) const override {
    const PlaneView& source = context.planes[inputs[0].plane];
    sum(context, y, context.planes[outputs[0]].row(y), [&](int row) { return source.row(row); });
  }

  const AxisMap* filter(Axis axis) const override { return axis == down ? &map_ : nullptr; }
  std::string describe() const override { return fmt::format("column filter, {} taps", map_.taps); }
};

class AcrossFilter final : public AxisFilter {
 public:
  AcrossFilter(PlaneId source, Size from, const AxisMap& map) : AxisFilter(map, {map.size, from.height}) {
    if (map.period() == 1 && map.advance == 1) {
      pattern_ = Pattern::sliding;
    } else if (map.period() == 1 && map.advance == 2 && map.taps % 2 == 0) {
      pattern_ = Pattern::halving;
    } else if (map.period() == 2 && map.advance == 1 && map.taps == 2) {
      pattern_ = Pattern::doubling;
    } else if (map.period() % 16 == 0 && map.advance == 1 && moves_forward(map) &&
               map.first.back() - map.first.front() + map.taps == stretch_taps) {
      pattern_ = Pattern::stretching;
      line_up();
    } else {
      spread_out();
    }
    const auto [lowest, highest] = std::minmax_element(map.first.begin(), map.first.end());
    const int end = *highest + (map.size - 1) / map.period() * map.advance + map.taps;
    inputs = {{source, std::max({0, -*lowest, end - from.width})}};
  }

  void run(const StageContext& context, int y) const override {
    const float* const in = context.planes[inputs[0].plane].row(y);
    float* const out = context.planes[outputs[0]].row(y);
    switch (pattern_) {
      case Pattern::sliding:
        return sum(context, 0, out, [&](int column) { return in + column; });
      case Pattern::halving:
        return sum_halving(in + map_.first[0], map_.weights, out, size.width);
      case Pattern::doubling:
        return sum_doubling(in + map_.first[0], in + map_.first[1], map_.weights.data(), out, size.width);
      case Pattern::stretching:
        return sum_stretching(in + map_.first[0], weights_.data(), map_.period(), out, size.width);
      case Pattern::scattered:
        return sum_scattered(in, firsts_.data(), weights_.data(), map_.taps, out, size.width);
    }
  }

  const AxisMap* filter(Axis axis) const override { return axis == across ? &map_ : nullptr; }

  std::string describe() const override {
    constexpr const char* names[] = {"filter", "halving", "doubling", "stretching", "resampling"};
    return fmt::format("row {}, {} taps", names[static_cast<int>(pattern_)], map_.taps);
  }

 private:
  enum class Pattern : std::uint8_t { sliding, halving, doubling, stretching, scattered };
  static constexpr int stretch_taps = 4;

  /// Gives every output of a period the same inputs.
  void line_up() {
    weights_.resize(std::size_t(stretch_taps) * map_.period());
    for (int p = 0; p < map_.period(); ++p) {
      for (int t = map_.first[p] - map_.first[0]; const float weight : map_.weights_of(p))
        weights_[t++ * map_.period() + p] = weight;
    }
  }

  void spread_out() {
    const int stride = round_up(map_.size);
    firsts_.assign(stride, map_.first_of(map_.size - 1));
    weights_.resize(std::size_t(stride) * map_.taps);
    for (int i = 0; i < map_.size; ++i) {
      firsts_[i] = map_.first_of(i);
      for (std::size_t t = 0; const float weight : map_.weights_of(i)) weights_[t++ * stride + i] = weight;
    }
  }

  Pattern pattern_ = Pattern::scattered;
  std::vector<std::int32_t> firsts_;
  std::vector<float> weights_;
};

template <class Filter>
Channel filtered(Graph& graph, const Channel& channel, const AxisMap& map, Size result) {
  if (channel.value.is_constant()) return {channel.value, result};
  const PlaneId source = graph.store(channel.value, channel.size);
  return {graph.read(graph.add_stage(std::make_unique<Filter>(source, channel.size, map))), result};
}

}  // namespace

Channel filter_across(Graph& graph, const Channel& channel, const AxisMap& map) {
  if (map.is_identity(channel.size.width)) return channel;
  return filtered<AcrossFilter>(graph, channel, map, {map.size, channel.size.height});
}

Channel filter_down(Graph& graph, const Channel& channel, const AxisMap& map) {
  if (map.is_identity(channel.size.height)) return channel;
  // Enlarging fuses into the work that follows, which saves writing the large plane and reading it again.
  if (map.size > channel.size.height && map.taps <= 4 && moves_forward(map) && !channel.value.is_constant()) {
    return {graph.read_filtered(graph.store(channel.value, channel.size), map),
            {channel.size.width, map.size}};
  }
  return filtered<DownFilter>(graph, channel, map, {channel.size.width, map.size});
}

Channel resample(Graph& graph, const Channel& channel, const AxisMap& across, const AxisMap& down) {
  // Work along rows needs shuffles, so it is done where there are fewer rows.
  return down.size <= channel.size.height ? filter_across(graph, filter_down(graph, channel, down), across)
                                          : filter_down(graph, filter_across(graph, channel, across), down);
}

}  // namespace halation
