#include "engine/stencil.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "kernels/sums.h"

namespace halation {
namespace {

constexpr int widest_fold = 160;
/// With more, rounding in fixed point could add up to half a level.
constexpr std::size_t most_fixed_terms = 2048;

bool precedes(const Tap& a, const Tap& b) { return a.dy != b.dy ? a.dy < b.dy : a.dx < b.dx; }

/// Whether mirroring changes the kernel by no more than rounding does: under a tenth of an 8-bit level in
/// all.
bool is_symmetric(const std::vector<Tap>& taps, int flip_y, int flip_x) {
  float difference = 0;
  for (const Tap& tap : taps) {
    const Tap mirrored{tap.dy * flip_y, tap.dx * flip_x};
    const auto found = std::lower_bound(taps.begin(), taps.end(), mirrored, precedes);
    difference +=
        std::abs(tap.weight - (found != taps.end() && !precedes(mirrored, *found) ? found->weight : 0));
  }
  return difference < 3e-4F;
}

/// The cheapest way to add up some taps.
struct Method {
  enum Folds : std::uint8_t { none, rows, rows_and_columns };

  explicit Method(const std::vector<Tap>& taps) : cost(static_cast<float>(taps.size())) {
    std::set<int> dys;
    std::set<int> dxs;
    for (const Tap& tap : taps) {
      dys.insert(tap.dy);
      dxs.insert(tap.dx);
      reach = std::max(reach, std::abs(tap.dx));
    }
    const float halved = 1.5F * float(dys.size()) + cost / 2;
    const float quartered = 1.5F * float(dys.size()) + cost / 5 + 2 * float(dxs.size());
    longest_sum = taps.size();
    if (halved >= 0.85F * cost || reach > widest_fold || !is_symmetric(taps, -1, 1)) return;
    const bool quarters = quartered < halved && reach <= 40 && is_symmetric(taps, 1, -1);
    folds = quarters ? rows_and_columns : rows;
    cost = quarters ? quartered : halved;
    longest_sum = quarters ? std::max(dxs.size(), dys.size()) : taps.size() / 2;
  }

  Folds folds = none;
  float cost;  ///< In loads.
  int reach = 0;
  std::size_t longest_sum = 0;
};

/// A short list of weighted sums, each over rows of the source or over earlier sums; the last is the result.
/// It runs on pieces of a row, so that the earlier sums stay in the first-level cache.
class Stencil final : public Stage {
 public:
  Stencil(PlaneId source, const Channel& from, const std::vector<Tap>& taps, const Method& method,
          Size result)
      : taps_(taps), piece_(result.width) {
    size = result;
    precision = from.precision;
    cost = method.cost;
    if (method.folds == Method::none) {
      std::vector<Term> terms;
      terms.reserve(taps.size());
      for (const Tap& tap : taps) terms.push_back({row_index(tap.dy), tap.dx, tap.weight});
      sums_.emplace_back(precision, terms);
    } else {
      const int line = 64 / sample_bytes(precision);
      halo_ = round_up(method.reach, line);
      const int pieces = (size.width - 1) / (16 * std::max(halo_, line)) + 1;
      piece_ = round_up((size.width + pieces - 1) / pieces, 2 * line);
      fold(method.folds == Method::rows_and_columns);
    }
    inputs = {{source, method.reach + std::max(0, result.width - from.size.width)}};
    scratch_bytes = sum_offset(sums_.size() - 1) + (rows_.size() + sums_.size()) * sizeof(void*);
  }

  RowRange rows_read(std::size_t, int y) const override {
    const auto [first, last] = std::ranges::minmax(rows_);
    return {y + first, y + last};
  }

  void run(const StageContext& context, int y) const override {
    auto* const rows = reinterpret_cast<const void**>(context.scratch + sum_offset(sums_.size() - 1));
    const void** const earlier = rows + rows_.size();
    const PlaneView& source = context.planes[inputs[0].plane];
    for (std::size_t i = 0; i < rows_.size(); ++i) rows[i] = source.row(y + rows_[i]);
    for (std::size_t i = 0; i < sums_.size(); ++i) earlier[i] = context.scratch + sum_offset(i);
    auto* const out = reinterpret_cast<std::byte*>(context.planes[outputs[0]].row(y));
    for (int x = 0; x < size.width; x += piece_) {
      const int count = std::min(piece_, size.width - x);
      for (std::size_t i = 0; i < sums_.size(); ++i) {
        const bool reads_source = i < std::max<std::size_t>(pairs_, 1);
        const bool is_last = i + 1 == sums_.size();
        sums_[i].run(reads_source ? rows : earlier, reads_source ? x - halo_ : 0,
                     is_last ? out + x * sample_bytes(precision) : context.scratch + sum_offset(i),
                     is_last ? count : count + 2 * halo_);
      }
    }
  }

  std::string describe() const override {
    std::size_t terms = 0;
    for (const WeightedSum& sum : sums_) terms += sum.size();
    return fmt::format("stencil, {} taps in {} terms", taps_.size(), terms);
  }

  bool does_the_same(const Stage& other) const override {
    const auto* stencil = dynamic_cast<const Stencil*>(&other);
    return stencil != nullptr && stencil->taps_ == taps_;
  }

 private:
  /// With room for the two vectors that a sum may write past its end.
  std::size_t sum_offset(std::size_t index) const {
    return index * ((piece_ + 2 * halo_) * sample_bytes(precision) + 128);
  }

  int row_index(int dy) {
    if (rows_.empty() || rows_.back() != dy) rows_.push_back(dy);
    return static_cast<int>(rows_.size()) - 1;
  }

  /// Averages mirrored rows first. With `quarters`, mirrored columns then share their sum as well.
  void fold(bool quarters) {
    std::map<int, std::vector<Term>> columns;
    std::vector<Term> result;
    for (const auto& [dy, dx, weight] : taps_) {
      if (dy < 0 || (quarters && dx < 0)) continue;
      if (rows_.empty() || rows_.back() != dy) {
        sums_.emplace_back(precision,
                           dy == 0 ? std::vector<Term>{{row_index(0), 0, 1}}
                                   : std::vector<Term>{{row_index(-dy), 0, 0.5F}, {row_index(dy), 0, 0.5F}});
      }
      (quarters ? columns[dx] : result)
          .push_back({int(sums_.size()) - 1, quarters ? 0 : halo_ + dx, dy == 0 ? weight : 2 * weight});
    }
    pairs_ = sums_.size();
    for (auto& [dx, column] : columns) {
      // With a gain of 1, a column uses all of fixed point's range.
      float gain = 1e-30F;
      for (const Term& term : column) gain += std::abs(term.weight);
      for (Term& term : column) term.weight /= gain;
      const int index = static_cast<int>(sums_.size());
      sums_.emplace_back(precision, column);
      result.push_back({index, halo_ + dx, gain});
      if (dx > 0) result.push_back({index, halo_ - dx, gain});
    }
    sums_.emplace_back(precision, result);
  }

  std::vector<Tap> taps_;
  std::vector<int> rows_;  ///< The offsets of those that it reads.
  std::vector<WeightedSum> sums_;
  std::size_t pairs_ = 0;  ///< How many of the sums are of mirrored rows.
  int halo_ = 0;
  int piece_ = 0;
};

}  // namespace

std::vector<Tap> taps_of(const std::vector<Probe>& probes) {
  // Offsets snap to 1/1024 pixel, so that the rounding in a sine adds no faint taps.
  const auto split = [](float offset) {
    const float snapped = std::round(offset * 1024) / 1024;
    return std::pair(static_cast<int>(std::floor(snapped)), snapped - std::floor(snapped));
  };
  std::vector<Tap> corners;
  for (const Probe& probe : probes) {
    const auto [x, right] = split(probe.dx);
    const auto [y, lower] = split(probe.dy);
    for (const int j : {0, 1}) {
      for (const int i : {0, 1}) {
        const float weight = probe.weight * (i == 1 ? right : 1 - right) * (j == 1 ? lower : 1 - lower);
        if (weight != 0) corners.push_back({y + j, x + i, weight});
      }
    }
  }
  std::stable_sort(corners.begin(), corners.end(), precedes);
  std::vector<Tap> taps;
  for (const Tap& corner : corners) {
    if (taps.empty() || precedes(taps.back(), corner)) taps.push_back({corner.dy, corner.dx, 0});
    taps.back().weight += corner.weight;
  }
  return taps;
}

Channel convolve(Graph& graph, const Channel& channel, std::vector<Tap> taps, Size size) {
  // Further out every tap reads the edge, and a wider margin would only take memory.
  const int limit = std::max({channel.size.width, size.width, widest_fold + 1});
  for (Tap& tap : taps) tap.dx = std::clamp(tap.dx, -limit, limit);
  const Method method(taps);
  const Channel from = method.longest_sum > most_fixed_terms ? Channel{channel.value, channel.size} : channel;
  const PlaneId source = plane_of(graph, from);
  if (taps.size() > 9 || (size != channel.size && !taps.empty())) {
    return {graph.read(graph.add_stage(std::make_unique<Stencil>(source, from, taps, method, size))), size,
            channel.precision};
  }
  // So few taps fuse into the per-pixel work that follows.
  Value sum = 0;
  for (const Tap& tap : taps) sum = sum + graph.read(source, tap.dx, tap.dy) * tap.weight;
  return {sum, size, channel.precision};
}

}  // namespace halation
